#include "media/cut_squares.h"

#include <math.h>

// l for E, and 1 / A for H. Inside a conductor H stays 0 with any factor.
static float dey_mittra_factor(const CutCells *cuts, Site site) {
    const float open = (float)open_fraction(cuts, site);
    const bool electric = (site.slot == SLOT_EZ) == (cuts->grid->polarization == POLARIZATION_TM);
    return electric ? open : open > 0 ? 1 / open : 1;
}

// In TE an edge counts for at most twice the open area beside it, unless that face can borrow.
static float longest_edge(const CutCells *cuts, Site face) {
    return face_is_slanted(cuts, face) ? 1 : 2 * (float)open_fraction(cuts, face);
}

// For the in-plane component between a z component and the next along an axis.
static float in_plane_factor(const CutCells *cuts, Site z, Axis axis) {
    const float own =
        dey_mittra_factor(cuts, slot_beside(z, axis == AXIS_X ? SLOT_HY : SLOT_HX, axis, 0));
    if (cuts->grid->polarization == POLARIZATION_TM) {
        return own;
    }
    return fminf(own, fminf(longest_edge(cuts, z), longest_edge(cuts, site_moved(z, axis, 1))));
}

// That factor, over the widths that the differences there and at `centre` span.
static float coupling_of(const CutCells *cuts, Site centre, Axis axis, int64_t step) {
    const Site z = site_moved(centre, axis, step);
    const Site between = slot_beside(z, axis == AXIS_X ? SLOT_HY : SLOT_HX, axis, 0);
    return in_plane_factor(cuts, z, axis) / (float)(grid_relative_width(cuts->grid, centre, axis) *
                                                    grid_relative_width(cuts->grid, between, axis));
}

static void scale_square(const CutCells *cuts, Site z) {
    const float couplings = coupling_of(cuts, z, AXIS_Y, 0) + coupling_of(cuts, z, AXIS_Y, -1) +
                            coupling_of(cuts, z, AXIS_X, 0) + coupling_of(cuts, z, AXIS_X, -1);
    const float own = dey_mittra_factor(cuts, z), whole = (float)cuts->whole;
    *inverse_material_at(cuts, slot_beside(z, SLOT_HX, AXIS_X, 0)) *=
        in_plane_factor(cuts, z, AXIS_Y);
    *inverse_material_at(cuts, slot_beside(z, SLOT_HY, AXIS_X, 0)) *=
        in_plane_factor(cuts, z, AXIS_X);
    *inverse_material_at(cuts, z) *= own * couplings > whole ? whole / couplings : own;
}

// Whether the nine sites that scale_square reads are all outside conductors, or all inside.
static bool is_far_from_faces(const CutCells *cuts, Site site) {
    const Box *box = &cuts->part->stored;
    if (site.i == box->from[AXIS_X] || site.i + 1 == box->to[AXIS_X] ||
        site.j == box->from[AXIS_Y] || site.j + 1 == box->to[AXIS_Y]) {
        return false;
    }
    const int64_t pitch = cuts->part->lattice.pitch;
    const size_t at = part_element(cuts->part, site);
    const Real *x = cuts->pec_fraction[SLOT_HX] + at, *y = cuts->pec_fraction[SLOT_HY] + at;
    const Real *z = cuts->pec_fraction[SLOT_EZ] + at;
    const Real sum = x[0] + x[-pitch] + y[0] + y[-1] + z[0] + z[-1] + z[1] + z[-pitch] + z[pitch];
    return sum == 0 || sum == 9;
}

void cut_squares_scale(const CutCells *cuts) {
    const Box *box = &cuts->part->stored;
#pragma omp parallel for
    for (int64_t j = box->from[AXIS_Y]; j < box->to[AXIS_Y]; j++) {
        for (int64_t i = box->from[AXIS_X]; i < box->to[AXIS_X]; i++) {
            const Site site = site_at(SLOT_EZ, (const int64_t[]){i, j, 0});
            if (!is_far_from_faces(cuts, site)) {
                scale_square(cuts, site);
            }
        }
    }
}
