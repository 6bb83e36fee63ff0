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
    // Of a periodic axis that it stores only in part, else 0. Its indices then go on past the
    // period.
    int64_t period[AXES_3D];
    bool bloch[AXES_3D]; // as in Grid
} Part;

static inline Part part_of_whole(const Grid *grid) {
    Part part = {.owned.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        part.owned.to[axis] = part.lattice.count[axis] = grid_indices(grid, axis);
        part.lattice.periodic[axis] = grid_is_periodic(grid, axis);
        part.bloch[axis] = grid->bloch[axis];
    }
    part.stored = part.owned;
    part.lattice = lattice_padded(part.lattice);
    return part;
}

// The cells on the stepped side of all the grid's mirror planes, with those that the planes touch.
Part part_of_stepped(const Grid *grid);
// Some of those, with `margin` more on each side.
Part part_of_window(const Grid *grid, Box owned, int64_t margin);

enum { MOST_STORED_PIECES = 1 << AXES_3D };

// What the part stores of a box of the grid's own indices. Returns the number of pieces.
int part_pieces(const Part *part, const Box *box, Box pieces[MOST_STORED_PIECES]);

static inline bool part_owns(const Part *part, Site site) {
    return box_holds(&part->owned, (const int64_t[]){site.i, site.j, site.k});
}

static inline int64_t index_in_period(int64_t index, int64_t period) {
    return period > 0 ? (index % period + period) % period : index;
}

// The cell of the arrays that any index stands for, through periodic sides and mirror planes.
static inline FoldedIndex part_index(const Part *part, Slot slot, Axis axis, int64_t index) {
    const FoldAxis *fold = &part->fold.axes[axis];
    const int64_t origin = part->stored.from[axis];
    FoldedIndex found = {index_in_period(index - origin, part->period[axis]), 1};
    if (fold->parity != 0) {
        found =
            fold_index(fold, slot_is_staggered(slot, axis), index_in_period(index, fold->period));
        found.index += fold->origin - origin;
    }
    const int64_t within = lattice_wrap(&part->lattice, axis, found.index);
    return within >= 0 ? (FoldedIndex){within, found.sign} : (FoldedIndex){0, 0};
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
