#include "parts/split.h"

Box split_stored(const Split *split, int rank) {
    Box box = split->owned[rank];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (split->shape[axis] > 1) {
            box.from[axis] -= split->halo;
            box.to[axis] += split->halo;
        }
        if (split->shape[axis] > 1 && !split->lattice.periodic[axis]) {
            box.from[axis] = index_max(box.from[axis], 0);
            box.to[axis] = index_min(box.to[axis], split->lattice.count[axis]);
        }
    }
    return box;
}

Lattice split_lattice(const Split *split, int rank) {
    const Box stored = split_stored(split, rank);
    Lattice lattice = split->lattice;
    for (Axis axis = AXIS_X; axis < lattice_axes(&lattice); axis++) {
        lattice.count[axis] = box_extent(&stored, axis);
        lattice.periodic[axis] &= split->shape[axis] == 1;
    }
    return lattice_padded(lattice);
}

int split_owner(const Split *split, const int64_t cell[AXES_3D]) {
    int rank = 0, stride = split->count;
    for (Axis axis = AXES_3D; axis-- > AXIS_X;) {
        stride /= split->shape[axis];
        for (int left = split->shape[axis]; left > 1; left -= left / 2) {
            const int later = rank + left / 2 * stride;
            rank = split->owned[later].from[axis] <= cell[axis] ? later : rank;
        }
    }
    return rank;
}

bool split_find_stored(const Split *split, int rank, const Box *box, StoredCellList *found) {
    const Box stored = split_stored(split, rank);
    int64_t reach[AXES_3D] = {0}, images = 1; // in periods, to either side
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (split->lattice.periodic[axis] && split->shape[axis] > 1) {
            reach[axis] = divide_up(split->halo, split->lattice.count[axis]);
        }
        images *= 2 * reach[axis] + 1;
    }
    found->count = 0;
    for (int64_t image = 0; image < images; image++) {
        int64_t shift[AXES_3D], rest = image;
        for (Axis axis = AXIS_X; axis < AXES_3D; rest /= 2 * reach[axis++] + 1) {
            shift[axis] = (rest % (2 * reach[axis] + 1) - reach[axis]) * split->lattice.count[axis];
        }
        const Box moved = box_moved(*box, 1, shift), cells = box_overlap(&moved, &stored);
        const StoredCells place = {box_moved(cells, -1, shift), box_moved(cells, -1, stored.from)};
        if (!box_is_empty(&cells) && !LIST_PUSH(found, place)) {
            return false;
        }
    }
    return true;
}

// The cells that one part owns in another's halo, in the indices of either.
static HaloBoxes shared_cells(const Split *split, int sender, int receiver, HaloWay way,
                              Pool *pool) {
    const Box origin = split_stored(split, sender);
    StoredCellList found = {0};
    pool->failed |= !split_find_stored(split, receiver, &split->owned[sender], &found);
    Box *boxes = found.count > 0 ? pool_allocate(pool, found.count, sizeof *boxes) : NULL;
    size_t count = 0;
    for (size_t k = 0; boxes && k < found.count; k++) {
        const Box sent = box_moved(found.items[k].whole, -1, origin.from);
        if (sender != receiver || memcmp(&sent, &found.items[k].local, sizeof sent) != 0) {
            boxes[count++] = way == HALO_SENT ? sent : found.items[k].local;
        }
    }
    LIST_FREE(&found);
    return (HaloBoxes){boxes, count};
}

// The owned cells, less `depth` at each side with a halo, and without end at the others.
static Box inside_of(const Split *split, int rank, int depth) {
    const Box stored = split_stored(split, rank), owned = split->owned[rank];
    Box inside = box_moved(owned, -1, stored.from);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        inside.from[axis] =
            stored.from[axis] < owned.from[axis] ? inside.from[axis] + depth : INT32_MIN;
        inside.to[axis] = stored.to[axis] > owned.to[axis] ? inside.to[axis] - depth : INT32_MAX;
    }
    return inside;
}

Halo split_halo(const Split *split, Team *team, Pool *pool) {
    const int rank = team->rank;
    LIST(HaloLink) links = {0};
    for (int peer = 0; peer < split->count; peer++) {
        const HaloLink link = {peer,
                               .cells = {shared_cells(split, rank, peer, HALO_SENT, pool),
                                         shared_cells(split, peer, rank, HALO_RECEIVED, pool)}};
        pool->failed |= link.cells[HALO_SENT].count > 0 && !LIST_PUSH(&links, link);
    }
    return (Halo){team,
                  pool_adopt(pool, links.items),
                  links.count,
                  inside_of(split, rank, 0),
                  inside_of(split, rank, split->halo),
                  .steps = split->steps};
}
