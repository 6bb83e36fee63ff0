// The edges of the grid that a lumped element takes: columns side by side, each a chain of edges
// from one terminal to the other. It acts as a material that fills their boxes.
#pragma once

#include "geometry/geometry.h"

typedef struct {
    Slot slot;
    Box sites;     // they may reach past a period
    double length; // m: of a column
    double area;   // m²: of all columns, between the walls
} Gap;

// Ends that lie between the grid's lines go to the metal next to them. False if memory ran out.
bool gap_find(const Geometry *geometry, const LumpedElement *element, Gap *gap);

// The share of a site's E in the mean voltage along the columns, in metres.
double gap_weight(const Grid *grid, const Gap *gap, Site site);

// Where a site's edge begins or ends, in metres.
void edge_end(const Grid *grid, Site site, Side side, double point[AXES_3D]);
