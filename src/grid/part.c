#include "grid/part.h"

#include "grid/mirror.h"
#include "grid/nodes.h"

// The upper half is stepped, and of a period the lower one, so that no index wraps.
static FoldAxis fold_along(const Grid *grid, Axis axis) {
    const Slot node = node_slot(axis);
    const int64_t edge = llround(2 * grid_edge_index(grid, node, axis, SIDE_LOW));
    const int64_t middle = edge + grid_domain_cells(grid, axis);
    const bool periodic = grid_is_periodic(grid, axis);
    FoldAxis fold = {.parity = mirror_parity(grid, grid->mirror[axis], node, axis),
                     .low = periodic ? edge : middle,
                     .high = periodic ? middle : INT64_MAX,
                     .period = periodic ? grid->cells[axis] : 0};
    // The mean of E² follows the components that are even, which are the stronger near the plane.
    fold.average_is_staggered = grid->polarization != POLARIZATION_TM && fold.parity < 0;
    fold.origin = fold.low / 2;
    fold.count = (periodic ? middle / 2 + 1 : grid_indices(grid, axis)) - fold.origin;
    return fold;
}

Part part_of_stepped(const Grid *grid) {
    Part part = part_of_whole(grid);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        if (grid->mirror[axis] != SYMMETRY_NONE) {
            const FoldAxis fold = part.fold.axes[axis] = fold_along(grid, axis);
            part.owned.from[axis] = fold.origin;
            part.owned.to[axis] = fold.origin + fold.count;
            part.lattice.count[axis] = fold.count;
            part.lattice.periodic[axis] = false;
        }
    }
    part.stored = part.owned;
    part.lattice = lattice_padded(part.lattice);
    return part;
}

Part part_of_window(const Grid *grid, Box owned, int64_t margin) {
    Part part = part_of_stepped(grid);
    part.owned = owned;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        int64_t *from = &part.stored.from[axis], *to = &part.stored.to[axis];
        if (!part.lattice.periodic[axis]) {
            *from = index_max(*from, owned.from[axis] - margin);
            *to = index_min(*to, owned.to[axis] + margin);
        } else if (box_extent(&owned, axis) + 2 * margin < *to) {
            part.period[axis] = *to;
            part.lattice.periodic[axis] = false;
            *from = owned.from[axis] - margin;
            *to = owned.to[axis] + margin;
        }
        part.lattice.count[axis] = *to - *from;
    }
    part.lattice = lattice_padded(part.lattice);
    return part;
}

// A window reaches past one end of a period at most.
int part_pieces(const Part *part, const Box *box, Box pieces[MOST_STORED_PIECES]) {
    int count = 1;
    pieces[0] = *box;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t period = part->period[axis];
        const int64_t shift = part->stored.from[axis] < 0 ? -period : period;
        for (int k = 0, before = count; k < before && period > 0; k++, count++) {
            pieces[count] = pieces[k];
            pieces[count].from[axis] += shift;
            pieces[count].to[axis] += shift;
        }
    }
    int kept = 0;
    for (int k = 0; k < count; k++) {
        pieces[kept] = box_overlap(&pieces[k], &part->stored);
        kept += !box_is_empty(&pieces[kept]);
    }
    return kept;
}

bool part_mirrors(const Part *part, Site site) {
    bool behind = false;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const FoldAxis *fold = &part->fold.axes[axis];
        const int64_t place = 2 * site_index(site, axis) + slot_is_staggered(site.slot, axis);
        behind |= fold->parity != 0 && (place < fold->low || place > fold->high);
    }
    return behind;
}

bool part_carries_field(const Part *part, Site site) {
    bool carries = !part_mirrors(part, site);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const FoldAxis *fold = &part->fold.axes[axis];
        const bool staggered = slot_is_staggered(site.slot, axis);
        const int64_t place = 2 * site_index(site, axis) + staggered;
        carries &= fold->parity == 0 || (place != fold->low && place != fold->high) ||
                   staggered == (fold->parity < 0);
    }
    return carries;
}
