// Interpolation, linear along each axis, between the sites of one slot.
#pragma once

#include "core/problem.h"
#include "grid/grid.h"

enum { STENCIL_SIZE = 1 << AXES_3D };

// A component at a point is the sum of weight x the component at each site. The same weights spread
// a point current. Sites lie within the lattice: they wrap around periods and mirror in walls.
typedef struct {
    Site sites[STENCIL_SIZE];
    double weights[STENCIL_SIZE];
    int count; // weights of 0 are left out
} Stencil;

// `point` is in metres, with one coordinate for each of the grid's axes.
Stencil stencil_at(const Grid *grid, Slot slot, const double point[]);

// Whether a point lies in the domain or on its edge.
bool point_in_domain(const Grid *grid, const double point[]);
