// Bilinear and trilinear interpolation between the sites of one slot.
#pragma once

#include "grid/grid.h"

enum { STENCIL_SIZE = 1 << AXES_3D };

// A component at a point is the sum of weight x the component at each site. The same weights spread
// a point current. The sites are those of grid_locate_field.
typedef struct {
    Site sites[STENCIL_SIZE];
    double weights[STENCIL_SIZE];
    int count; // weights of 0 are left out
} Stencil;

// `point` is in metres, with one coordinate for each of the grid's axes.
Stencil stencil_at(const Grid *grid, Slot slot, const double point[]);

// One axis's factor of a stencil, for reading the stored fields: the weights also undo the share of
// a magnetic field that a site on a wall holds, as scaling_field does.
typedef struct {
    int64_t indices[2];
    double weights[2];
    int count;
} AxisStencil;

AxisStencil stencil_along(const Grid *grid, Slot slot, Axis axis, double position);
