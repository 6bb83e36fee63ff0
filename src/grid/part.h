// The piece of the grid that one set of arrays holds, as in a domain decomposition. Sites have
// global indices, and a part turns them into elements of its arrays.
#pragma once

#include "grid/grid.h"
#include "grid/site.h"

typedef struct {
    Box owned;       // the cells that it steps
    Box stored;      // those, and any halo around them
    Lattice lattice; // the arrays' layout; its cell 0 is the first of `stored`
} Part;

static inline Part part_of_whole(const Grid *grid) {
    Part part = {.owned.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        part.owned.to[axis] = part.lattice.count[axis] = grid_indices(grid, axis);
        part.lattice.periodic[axis] = grid_is_periodic(grid, axis);
    }
    part.stored = part.owned;
    part.lattice.pitch =
        round_up(part.lattice.count[AXIS_X], grid_is_3d(grid) ? PITCH_MULTIPLE_3D : PITCH_MULTIPLE);
    return part;
}

// The element of a stored site in an array with one value a cell.
static inline size_t part_element(const Part *part, Site site) {
    const int64_t *origin = part->stored.from;
    return (size_t)lattice_element(&part->lattice, site.i - origin[AXIS_X], site.j - origin[AXIS_Y],
                                   site.k - origin[AXIS_Z]);
}

// The same for any site, which wraps around periodic sides. False if the part does not store it.
static inline bool part_find(const Part *part, Site site, size_t *element) {
    int64_t index[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < lattice_axes(&part->lattice); axis++) {
        index[axis] =
            lattice_wrap(&part->lattice, axis, site_index(site, axis) - part->stored.from[axis]);
    }
    *element = (size_t)lattice_element(&part->lattice, index[AXIS_X], index[AXIS_Y], index[AXIS_Z]);
    return index[AXIS_X] >= 0 && index[AXIS_Y] >= 0 && index[AXIS_Z] >= 0;
}
