// The grid's mirror planes, which pass through the middle of the domain. A periodic axis with such
// a plane has a second one at the edge of the period.
#pragma once

#include "grid/grid.h"

typedef struct {
    char text[64];
} MirrorText;

// In metres.
static inline double mirror_position(const Grid *grid, Axis axis) {
    return (grid->from[axis] + grid->to[axis]) / 2;
}

// 1 if a slot's field is even about a plane of this kind across an axis, and -1 if it is odd.
static inline int mirror_parity(const Grid *grid, Symmetry kind, Slot slot, Axis axis) {
    const bool odd_about_pmc = slot_is_electric(grid, slot) == (slot_axis(slot) == axis);
    return odd_about_pmc == (kind == SYMMETRY_PMC) ? -1 : 1;
}

// The cells that are stepped along an axis, with the layers. One that a plane halves counts.
static inline int64_t grid_stepped_cells(const Grid *grid, Axis axis) {
    return grid->mirror[axis] == SYMMETRY_NONE ? grid->cells[axis]
                                               : divide_up(grid->cells[axis], 2);
}

double grid_stepped_cell_count(const Grid *grid);
// How many times the stepped part fits into the whole: 1, 2, 4 or 8.
int grid_mirror_copies(const Grid *grid);
// "none", "pec" or "pmc"
const char *symmetry_name(Symmetry symmetry);
// "symmetry_y = pmc, symmetry_z = pec", or "" with no plane.
MirrorText grid_mirror_text(const Grid *grid);
