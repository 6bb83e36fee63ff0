#include "media/cut_cells.h"

#include "grid/locate.h"

Axis face_edge_offset(const Grid *grid, Axis normal, int n) {
    if (grid->polarization == POLARIZATION_TM) {
        return other_axis(normal);
    }
    return n < SIDE_COUNT ? next_axis(normal) : next_axis(next_axis(normal));
}

Site face_edge(const Grid *grid, Site face, int n) {
    const Axis normal = slot_axis(face.slot), axis = face_edge_offset(grid, normal, n);
    const Component component = (Component)(COMPONENT_EX + third_axis(normal, axis));
    face.slot = component_slot(component, grid->polarization);
    return site_moved(face, axis, n % SIDE_COUNT - (grid->polarization == POLARIZATION_TE));
}

// Such a site is stored, and lies behind no wall or mirror plane. The test is only a short cut.
static inline bool is_inner(const CutCells *cuts, Site site) {
    const int64_t *from = cuts->part->stored.from, *to = cuts->part->stored.to;
    return site.i > from[AXIS_X] && site.i + 1 < to[AXIS_X] && site.j > from[AXIS_Y] &&
           site.j + 1 < to[AXIS_Y] &&
           (!grid_is_3d(cuts->grid) || (site.k > from[AXIS_Z] && site.k + 1 < to[AXIS_Z]));
}

Real *pec_fraction_at(const CutCells *cuts, Site site) {
    if (is_inner(cuts, site)) {
        return &cuts->pec_fraction[site.slot][part_element(cuts->part, site)];
    }
    size_t at;
    return part_find(cuts->part, site, &at) ? &cuts->pec_fraction[site.slot][at] : NULL;
}

double open_fraction(const CutCells *cuts, Site site) {
    const Real *fraction = pec_fraction_at(cuts, site);
    if (!fraction && !grid_is_3d(cuts->grid)) {
        fraction = pec_fraction_at(cuts, grid_locate(cuts->grid, site).site);
    }
    return fraction ? 1 - *fraction : 0;
}

BitSet cut_site_set(const CutCells *cuts, Pool *pool) {
    return bit_set_create(grid_slots(cuts->grid) * (size_t)lattice_length(&cuts->part->lattice),
                          pool);
}

bool cut_site_number(const CutCells *cuts, Site site, size_t *number) {
    *number = part_element(cuts->part, site);
    const bool stored =
        is_inner(cuts, site) || part_find(cuts->part, grid_locate(cuts->grid, site).site, number);
    *number += site.slot * (size_t)lattice_length(&cuts->part->lattice);
    return stored;
}

Site cut_site_of(const CutCells *cuts, size_t number) {
    const Lattice *lattice = &cuts->part->lattice;
    const int64_t length = lattice_length(lattice);
    Box padded = cuts->part->stored;
    padded.to[AXIS_X] = padded.from[AXIS_X] + lattice->pitch;
    return site_in_box(&padded, (Slot)((int64_t)number / length), (int64_t)number % length);
}

bool face_is_slanted(const CutCells *cuts, Site face) {
    size_t number;
    return cuts->lends && cut_site_number(cuts, face, &number) &&
           bit_set_has(&cuts->slanted, number);
}

static bool has_cut_site(const Real *fractions, int64_t count) {
    int cut = 0;
#pragma omp simd reduction(| : cut)
    for (int64_t i = 0; i < count; i++) {
        cut |= (fractions[i] > 0) & (fractions[i] < 1);
    }
    return cut;
}

// A site past a wall holds no field, and must not shorten the edges that others lend across.
static bool is_left_out(const CutCells *cuts, Site site) {
    return part_mirrors(cuts->part, site) || (cuts->lends && wall_share(cuts->grid, site) == 0);
}

static void visit_cut_in(CutCells *cuts, Slot slot, CutVisit *visit) {
    const Box *box = &cuts->part->stored;
    const int64_t rows = lattice_rows(&cuts->part->lattice), width = box_extent(box, AXIS_X);
#pragma omp parallel for schedule(dynamic, 64)
    for (int64_t row = 0; row < rows; row++) {
        const Site first = site_in_box(box, slot, row * width);
        const Real *fraction = cuts->pec_fraction[slot] + part_element(cuts->part, first);
        const int64_t end = has_cut_site(fraction, width) ? width : 0;
        for (int64_t i = 0; i < end; i++) {
            if (fraction[i] > 0 && fraction[i] < 1 &&
                !is_left_out(cuts, site_moved(first, AXIS_X, i))) {
                visit(cuts, site_moved(first, AXIS_X, i));
            }
        }
    }
}

static void visit_cut(CutCells *cuts, bool electric, CutVisit *visit) {
    for (Slot slot = SLOT_HX; slot < grid_slots(cuts->grid); slot++) {
        if (slot_is_electric(cuts->grid, slot) == electric) {
            visit_cut_in(cuts, slot, visit);
        }
    }
}

void visit_cut_edges(CutCells *cuts, CutVisit *visit) {
    visit_cut(cuts, true, visit);
}

void visit_cut_faces(CutCells *cuts, CutVisit *visit) {
    visit_cut(cuts, false, visit);
}

void defer_change(CutCells *cuts, FractionChange change) {
#pragma omp critical(fraction_changes)
    cuts->failed |= !LIST_PUSH(&cuts->changes, change);
}
