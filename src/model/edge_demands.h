// What the edges of a metal, and the rims of holes in a sheet, ask of a graded grid. The field is
// singular there.
#pragma once

#include "model/cell_demands.h"

typedef struct {
    CellDemands *demands;
    const Shape *shape;
    bool axial;
    int metal_side;       // 1 for a metal, and -1 for a hole
    Axis thin;            // across the sheet, or AXES_3D if the metal is none
    double width;         // m: the least size along the other axes
    double gaps[AXES_3D]; // m: to the next metal
} Edges;

// The smallest cell, in metres, that a conductor's thin slanted or curved wall asks for. To resolve
// a foil's thickness would fill its bounds with tiny cells.
double wall_cell(const CellDemands *demands, const Solid *solid);

// Sets `thin` and `width` for one copy of a metal.
void edges_measure(Edges *edges, const Solid *solid, ShapeTraits traits, bool conductor);
// Those at the ends of a solid along an axis, or with corners there.
void edges_demand(const Edges *edges, const Solid *solid, Axis axis);
// Those across a sheet, whose solid this is.
void edges_demand_normal(const Edges *edges, const Solid *sheet);
