// The piece of the grid that one set of arrays holds, as in a domain decomposition. Sites have
// global indices, and a part turns them into elements of its arrays.
#pragma once

#include "core/fold.h"
#include "grid/grid.h"
#include "grid/site.h"

typedef struct {
    Box owned;       // the cells that it steps
    Box stored;      // those, and any halo around them
    Lattice lattice; // the arrays' layout; its cell 0 is the first of `stored`
    Fold fold;       // how the sites behind mirror planes map to those cells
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

// The cells on the stepped side of all the grid's mirror planes, with those that the planes touch.
Part part_of_stepped(const Grid *grid);

// The cell of the arrays that any index stands for, through periodic sides and mirror planes.
static inline FoldedIndex part_index(const Part *part, Slot slot, Axis axis, int64_t index) {
    const FoldAxis *fold = &part->fold.axes[axis];
    if (fold->parity == 0) {
        const int64_t within = lattice_wrap(&part->lattice, axis, index - part->stored.from[axis]);
        return (FoldedIndex){index_max(within, 0), within >= 0};
    }
    const int64_t period = fold->period;
    return fold_index(fold, slot_is_staggered(slot, axis),
                      period > 0 ? (index % period + period) % period : index);
}

// The same for a site.
static inline FoldedSite part_site(const Part *part, Site site) {
    int64_t index[AXES_3D] = {0};
    int sign = 1;
    for (Axis axis = AXIS_X; axis < lattice_axes(&part->lattice); axis++) {
        const FoldedIndex along = part_index(part, site.slot, axis, site_index(site, axis));
        index[axis] = along.index;
        sign *= along.sign;
    }
    return (FoldedSite){site_at(site.slot, index), sign};
}

// The site of the grid in a cell of the arrays.
static inline Site part_global_site(const Part *part, Site local) {
    const int64_t *origin = part->stored.from;
    return site_at(local.slot, (const int64_t[]){local.i + origin[AXIS_X], local.j + origin[AXIS_Y],
                                                 local.k + origin[AXIS_Z]});
}

// Whether a site lies behind a mirror plane. If it is stored all the same, its field stays 0.
bool part_mirrors(const Part *part, Site site);

// Whether a site's own field is stepped: it is not behind a plane, nor odd and on one.
bool part_carries_field(const Part *part, Site site);

// The element of a stored site in an array with one value a cell.
static inline size_t part_element(const Part *part, Site site) {
    const int64_t *origin = part->stored.from;
    return (size_t)lattice_element(&part->lattice, site.i - origin[AXIS_X], site.j - origin[AXIS_Y],
                                   site.k - origin[AXIS_Z]);
}

// The same for any site, as in part_site. False if the part does not store it.
static inline bool part_find(const Part *part, Site site, size_t *element) {
    const FoldedSite found = part_site(part, site);
    *element = (size_t)lattice_element(&part->lattice, found.site.i, found.site.j, found.site.k);
    return found.sign != 0;
}
