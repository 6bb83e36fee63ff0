// Makes, moves and orders sites. A site is one slot of one cell.
#pragma once

#include "core/problem.h"

static inline int64_t site_index(Site site, Axis axis) {
    return axis == AXIS_X ? site.i : axis == AXIS_Y ? site.j : site.k;
}

static inline Site site_at(Slot slot, const int64_t index[AXES_3D]) {
    return (Site){(int32_t)index[AXIS_X], (int32_t)index[AXIS_Y], (int32_t)index[AXIS_Z], slot};
}

// In 2-D: the site with the index `along` on `axis`, and `across` on the other axis.
static inline Site site_on_axis(Slot slot, Axis axis, int64_t along, int64_t across) {
    const bool on_x = axis == AXIS_X;
    return site_at(slot, (const int64_t[]){on_x ? along : across, on_x ? across : along, 0});
}

static inline Site site_moved(Site site, Axis axis, int64_t cells) {
    int64_t index[AXES_3D] = {site.i, site.j, site.k};
    index[axis] += cells;
    return site_at(site.slot, index);
}

// In 2-D, the box's range along z must be from 0 to 1.
static inline int64_t box_site_count(const Box *box) {
    return box_area(box) * box_extent(box, AXIS_Z);
}

// A slot's site in one of those cells, which are counted along x, then y, then z.
static inline Site site_in_box(const Box *box, Slot slot, int64_t cell) {
    int64_t index[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        index[axis] = box->from[axis] + cell % box_extent(box, axis);
        cell /= box_extent(box, axis);
    }
    return site_at(slot, index);
}

// By slot, then z, y and x, with strcmp's signs.
static inline int site_compare(Site a, Site b) {
    if (a.slot != b.slot) {
        return a.slot < b.slot ? -1 : 1;
    }
    return a.k != b.k ? a.k - b.k : a.j != b.j ? a.j - b.j : a.i - b.i;
}
