// Looks up and orders the sites of a problem.
#pragma once

#include "core/problem.h"

static inline int64_t site_index(Site site, Axis axis) {
    return axis == AXIS_X ? site.i : axis == AXIS_Y ? site.j : site.k;
}

static inline Site site_at(Slot slot, const int64_t index[AXES_3D]) {
    return (Site){(int32_t)index[AXIS_X], (int32_t)index[AXIS_Y], (int32_t)index[AXIS_Z], slot};
}

static inline Site site_moved(Site site, Axis axis, int64_t cells) {
    int64_t index[AXES_3D] = {site.i, site.j, site.k};
    index[axis] += cells;
    return site_at(site.slot, index);
}

// A slot's site in a box's cell, counted along rows. The box must be solid.
static inline Site site_in_box(const Box *box, Slot slot, int64_t cell) {
    int64_t index[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        index[axis] = box->from[axis] + cell % box_extent(box, axis);
        cell /= box_extent(box, axis);
    }
    return site_at(slot, index);
}

// Brings a site into the lattice around periodic sides. False if it lies past any other side.
static inline bool site_wrap(const Lattice *lattice, Site *site) {
    int64_t index[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < lattice_axes(lattice); axis++) {
        index[axis] = lattice_wrap(lattice, axis, site_index(*site, axis));
    }
    *site = site_at(site->slot, index);
    return site->i >= 0 && site->j >= 0 && site->k >= 0;
}

// The site's element in a lattice array.
static inline size_t site_element(const Lattice *lattice, Site site) {
    return (size_t)lattice_element(lattice, site.i, site.j, site.k);
}

static inline double site_inverse_material(const Problem *problem, Site site) {
    const Real *inverse_material = problem->inverse_material[site.slot];
    return inverse_material ? inverse_material[site_element(&problem->lattice, site)] : 1;
}

// By slot, plane, row and column, with strcmp's signs.
static inline int site_compare(Site a, Site b) {
    if (a.slot != b.slot) {
        return a.slot < b.slot ? -1 : 1;
    }
    return a.k != b.k ? a.k - b.k : a.j != b.j ? a.j - b.j : a.i - b.i;
}
