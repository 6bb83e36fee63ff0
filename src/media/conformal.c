#include "media/conformal.h"

#include <math.h>

#include "core/list.h"
#include "grid/locate.h"
#include "grid/site.h"

enum { CUBE_FACES = AXES_3D * SIDE_COUNT, BISECTIONS = 7 };

// Room for rounding in the test of a cube's eigenvalues.
static const double ROUNDING = 1e-6;
// Of an edge, with room for rounding too.
static const double THIRD = 0.34;

// An edge's pec_fraction is to be raised to at least this.
typedef struct {
    Real *pec_fraction;
    Real least;
} EdgeLimit;

typedef struct {
    const Grid *grid;
    const Part *part;
    Real *const *pec_fraction;
    Real *const *inverse_material;
    // The limit that the smallest whole cell sets, 2 Σ 1 / width²: in 2-D on the sum of a site's
    // couplings, and in 3-D on the largest eigenvalue of its matrix.
    double whole;
    LIST(EdgeLimit) limits;
    bool failed;
} CutCells;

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

// The site of a slot that has the indices of `site`, but for some steps along an axis.
static Site moved(Site site, Slot slot, Axis axis, int64_t steps) {
    site.slot = slot;
    return site_moved(site, axis, steps);
}

// NULL past the ends of the arrays.
static Real *pec_fraction_at(const CutCells *cuts, Site site) {
    size_t at;
    return part_find(cuts->part, site, &at) ? &cuts->pec_fraction[site.slot][at] : NULL;
}

// Past the ends of the arrays, a 2-D site is its mirror image. In 3-D, where each cell is judged
// alone, nothing is open there.
static double open_fraction(const CutCells *cuts, Site site) {
    const Real *fraction = pec_fraction_at(cuts, site);
    if (!fraction && !grid_is_3d(cuts->grid)) {
        fraction = pec_fraction_at(cuts, grid_locate(cuts->grid, site).site);
    }
    return fraction ? 1 - *fraction : 0;
}

static Real *inverse_material_at(const CutCells *cuts, Site site) {
    return &cuts->inverse_material[site.slot][part_element(cuts->part, site)];
}

// In 2-D the limit is Gershgorin's bound on each site of the z component.

// l for E, and 1 / A for H. Inside a conductor H stays 0 with any factor.
static float dey_mittra_factor(const CutCells *cuts, Site site) {
    const float open = (float)open_fraction(cuts, site);
    const bool electric = (site.slot == SLOT_EZ) == (cuts->grid->polarization == POLARIZATION_TM);
    return electric ? open : open > 0 ? 1 / open : 1;
}

// For the in-plane component between a z component and the next along an axis. In TE an edge counts
// for at most twice the open area beside it.
static float in_plane_factor(const CutCells *cuts, Site z, Axis axis) {
    const float own =
        dey_mittra_factor(cuts, moved(z, axis == AXIS_X ? SLOT_HY : SLOT_HX, axis, 0));
    if (cuts->grid->polarization == POLARIZATION_TM) {
        return own;
    }
    const double area = fmin(open_fraction(cuts, z), open_fraction(cuts, site_moved(z, axis, 1)));
    return fminf(own, 2 * (float)area);
}

// That factor, over the widths that the differences there and at `centre` span.
static float coupling_of(const CutCells *cuts, Site centre, Axis axis, int64_t step) {
    const Site z = site_moved(centre, axis, step);
    const Site between = moved(z, axis == AXIS_X ? SLOT_HY : SLOT_HX, axis, 0);
    return in_plane_factor(cuts, z, axis) / (float)(grid_relative_width(cuts->grid, centre, axis) *
                                                    grid_relative_width(cuts->grid, between, axis));
}

static void scale_square(const CutCells *cuts, Site z) {
    const float couplings = coupling_of(cuts, z, AXIS_Y, 0) + coupling_of(cuts, z, AXIS_Y, -1) +
                            coupling_of(cuts, z, AXIS_X, 0) + coupling_of(cuts, z, AXIS_X, -1);
    const float own = dey_mittra_factor(cuts, z), whole = (float)cuts->whole;
    *inverse_material_at(cuts, moved(z, SLOT_HX, AXIS_X, 0)) *= in_plane_factor(cuts, z, AXIS_Y);
    *inverse_material_at(cuts, moved(z, SLOT_HY, AXIS_X, 0)) *= in_plane_factor(cuts, z, AXIS_X);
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

static void apply_2d(const CutCells *cuts) {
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

// In 3-D the limit is the largest eigenvalue of each cell alone, as the energy of the curl is a sum
// over cells. An edge counts for at most twice the width of any face beside it, and a face for at
// least a quarter of its edges. Both then shrink in step with a gap: a limit by area, as in 2-D,
// leaves pockets that ring at low frequencies.

// Face 2 a + side is normal to axis a.
typedef struct {
    double area[CUBE_FACES];
    double coupling[CUBE_FACES][CUBE_FACES]; // curl diag(l) curlᵀ
    double whole;
} Cube;

static void scale_edge(CutCells *cuts, Site edge) {
    *inverse_material_at(cuts, edge) *= (Real)open_fraction(cuts, edge);
}

// An edge beside a face with no open area leads into a corner too small to be measured.
static void remove_stub(CutCells *cuts, Site edge) {
    const Axis along = slot_axis(edge.slot);
    for (Axis axis = next_axis(along); axis != along; axis = next_axis(axis)) {
        const Slot slot = slot_of(PHASE_H, third_axis(along, axis));
        for (int64_t step = -1; step <= 0; step++) {
            const Real *face = pec_fraction_at(cuts, moved(edge, slot, axis, step));
            if (face && *face == 1) {
                *pec_fraction_at(cuts, edge) = 1;
                scale_edge(cuts, edge);
            }
        }
    }
}

static void find_edge_limits(CutCells *cuts, Site face) {
    double longest = 0;
    for (int n = 0; n < FACE_EDGES; n++) {
        longest = fmax(longest, open_fraction(cuts, face_edge(cuts->grid, face, n)));
    }
    for (int n = 0; n < FACE_EDGES && longest > 0; n++) {
        const EdgeLimit limit = {pec_fraction_at(cuts, face_edge(cuts->grid, face, n)),
                                 (Real)(1 - 2 * open_fraction(cuts, face) / longest)};
        if (limit.pec_fraction && *limit.pec_fraction < limit.least) {
#pragma omp critical(edge_limits)
            cuts->failed |= !LIST_PUSH(&cuts->limits, limit);
        }
    }
}

static double area_of(const CutCells *cuts, Site face) {
    double edges = 0;
    for (int n = 0; n < FACE_EDGES; n++) {
        edges += open_fraction(cuts, face_edge(cuts->grid, face, n));
    }
    const double open = open_fraction(cuts, face);
    return open > 0 ? fmax(open, edges / FACE_EDGES) : 0;
}

// Faces are counted outwards, so two of them pass their common edge in opposite directions.
static Cube cube_at(const CutCells *cuts, Site corner) {
    Cube cube = {.whole = cuts->whole * (1 + ROUNDING)};
    double width[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        width[axis] =
            grid_relative_width(cuts->grid, moved(corner, slot_of(PHASE_E, axis), axis, 0), axis);
    }
    for (int f = 0; f < CUBE_FACES; f++) {
        const Axis normal = (Axis)(f / SIDE_COUNT);
        const Site face = moved(corner, slot_of(PHASE_H, normal), normal, f % SIDE_COUNT);
        cube.area[f] = area_of(cuts, face);
        for (int g = 0; g < f - f % SIDE_COUNT; g++) {
            const Axis axis = (Axis)(g / SIDE_COUNT);
            const Slot edge = slot_of(PHASE_E, third_axis(normal, axis));
            const double length = open_fraction(cuts, moved(face, edge, axis, g % SIDE_COUNT));
            cube.coupling[f][g] = cube.coupling[g][f] = -length / (width[normal] * width[axis]);
            cube.coupling[f][f] += length / (width[axis] * width[axis]);
            cube.coupling[g][g] += length / (width[normal] * width[normal]);
        }
    }
    return cube;
}

// A face's area, enlarged by 1 / strength up to a whole one. Inside a conductor H stays 0 with any.
static double effective_area(double area, double strength) {
    return area > 0 ? fmin(area / strength, 1) : 1;
}

// Whether whole diag(area) - coupling is positive definite.
static bool is_stable(const Cube *cube, double strength) {
    double matrix[CUBE_FACES][CUBE_FACES];
    for (int f = 0; f < CUBE_FACES; f++) {
        for (int g = 0; g < CUBE_FACES; g++) {
            matrix[f][g] = -cube->coupling[f][g];
        }
        matrix[f][f] += cube->whole * effective_area(cube->area[f], strength);
    }
    for (int pivot = 0; pivot < CUBE_FACES; pivot++) {
        if (matrix[pivot][pivot] <= 0) {
            return false;
        }
        for (int f = pivot + 1; f < CUBE_FACES; f++) {
            const double factor = matrix[f][pivot] / matrix[pivot][pivot];
            for (int g = pivot + 1; g <= f; g++) {
                matrix[f][g] -= factor * matrix[g][pivot];
            }
        }
    }
    return true;
}

// The largest at which the cube is stable. At 0 every face counts as whole, which always is.
static double stable_strength(const CutCells *cuts, Site corner) {
    const Cube cube = cube_at(cuts, corner);
    if (is_stable(&cube, 1)) {
        return 1;
    }
    double stable = 0, unstable = 1;
    for (int k = 0; k < BISECTIONS; k++) {
        const double strength = (stable + unstable) / 2;
        *(is_stable(&cube, strength) ? &stable : &unstable) = strength;
    }
    return stable;
}

static void scale_face(CutCells *cuts, Site face) {
    const Site below = site_moved(face, slot_axis(face.slot), -1);
    const double strength = fmin(stable_strength(cuts, face), stable_strength(cuts, below));
    *inverse_material_at(cuts, face) /= (Real)effective_area(area_of(cuts, face), strength);
}

static bool has_cut_site(const Real *fractions, int64_t count) {
    int cut = 0;
#pragma omp simd reduction(| : cut)
    for (int64_t i = 0; i < count; i++) {
        cut |= (fractions[i] > 0) & (fractions[i] < 1);
    }
    return cut;
}

// Visits a slot's sites that lie partly in a conductor.
static void visit_cut_in(CutCells *cuts, Slot slot, void (*visit)(CutCells *, Site)) {
    const Box *box = &cuts->part->stored;
    const int64_t rows = lattice_rows(&cuts->part->lattice), width = box_extent(box, AXIS_X);
#pragma omp parallel for schedule(dynamic, 64)
    for (int64_t row = 0; row < rows; row++) {
        const Site first = site_in_box(box, slot, row * width);
        const Real *fraction = cuts->pec_fraction[slot] + part_element(cuts->part, first);
        const int64_t end = has_cut_site(fraction, width) ? width : 0;
        for (int64_t i = 0; i < end; i++) {
            if (fraction[i] > 0 && fraction[i] < 1 &&
                !part_mirrors(cuts->part, site_moved(first, AXIS_X, i))) {
                visit(cuts, site_moved(first, AXIS_X, i));
            }
        }
    }
}

static void visit_cut(CutCells *cuts, Phase phase, void (*visit)(CutCells *, Site)) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        visit_cut_in(cuts, slot_of(phase, axis), visit);
    }
}

static void apply_3d(CutCells *cuts) {
    visit_cut(cuts, PHASE_E, remove_stub);
    visit_cut(cuts, PHASE_H, find_edge_limits);
    for (size_t k = 0; k < cuts->limits.count; k++) {
        const EdgeLimit limit = cuts->limits.items[k];
        *limit.pec_fraction = (Real)fmax(*limit.pec_fraction, limit.least);
    }
    LIST_FREE(&cuts->limits);
    visit_cut(cuts, PHASE_H, scale_face);
    visit_cut(cuts, PHASE_E, scale_edge);
}

// Whether an edge or a face lies in a sheet: the parallel ones on both sides of the sheet are open.
static bool lies_in_sheet(const CutCells *cuts, Site site) {
    const bool is_edge = slot_is_electric(cuts->grid, site.slot);
    bool alone = false;
    for (Axis normal = AXIS_X; normal < grid_axes(cuts->grid); normal++) {
        alone |= (normal != slot_axis(site.slot)) == is_edge &&
                 open_fraction(cuts, site_moved(site, normal, -1)) == 1 &&
                 open_fraction(cuts, site_moved(site, normal, 1)) == 1;
    }
    return alone;
}

static void find_tip(CutCells *cuts, Site site) {
    Real *fraction = pec_fraction_at(cuts, site);
    if (*fraction < THIRD && lies_in_sheet(cuts, site)) {
#pragma omp critical(edge_limits)
        cuts->failed |= !LIST_PUSH(&cuts->limits, (EdgeLimit){fraction, 0});
    }
}

// The rule of thirds: a sheet that ends on a line acts as if it went on for a third of a cell, so
// a tip that is no longer than that is left out.
static void open_tips(CutCells *cuts) {
    for (Slot slot = SLOT_HX; slot < grid_slots(cuts->grid); slot++) {
        if (slot_axis(slot) < grid_axes(cuts->grid)) {
            visit_cut_in(cuts, slot, find_tip);
        }
    }
    for (size_t k = 0; k < cuts->limits.count; k++) {
        *cuts->limits.items[k].pec_fraction = 0;
    }
    LIST_FREE(&cuts->limits);
}

bool conformal_apply(const Grid *grid, const Part *part, Real *const pec_fraction[SLOTS_3D],
                     Real *const inverse_material[SLOTS_3D]) {
    CutCells cuts = {grid, part, pec_fraction, .inverse_material = inverse_material};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        cuts.whole += 2 * pow(grid_reference_length(grid) / axis_smallest_cell(grid, axis), 2);
    }
    if (grid->fitted) {
        open_tips(&cuts);
    }
    if (grid_is_3d(grid)) {
        apply_3d(&cuts);
    } else {
        apply_2d(&cuts);
    }
    return !cuts.failed;
}
