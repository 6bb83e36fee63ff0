#include "media/cut_cubes.h"

#include <math.h>

#include "grid/locate.h"

enum { CUBE_FACES = AXES_3D * SIDE_COUNT, BISECTIONS = 7 };

// Room for rounding in the test of a cube's eigenvalues.
static const double ROUNDING = 1e-6;

// Face 2 a + side is normal to axis a.
typedef struct {
    double area[CUBE_FACES];
    double coupling[CUBE_FACES][CUBE_FACES]; // curl diag(l) curlᵀ
    double limit;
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
            const Real *face = pec_fraction_at(cuts, slot_beside(edge, slot, axis, step));
            if (face && *face == 1) {
                *pec_fraction_at(cuts, edge) = 1;
                scale_edge(cuts, edge);
            }
        }
    }
}

static void find_edge_limits(CutCells *cuts, Site face) {
    if (face_is_slanted(cuts, face)) {
        return;
    }
    double longest = 0;
    for (int n = 0; n < FACE_EDGES; n++) {
        longest = fmax(longest, open_fraction(cuts, face_edge(cuts->grid, face, n)));
    }
    for (int n = 0; n < FACE_EDGES && longest > 0; n++) {
        const FractionChange limit = {pec_fraction_at(cuts, face_edge(cuts->grid, face, n)),
                                      (Real)(1 - 2 * open_fraction(cuts, face) / longest)};
        if (limit.pec_fraction && *limit.pec_fraction < limit.value) {
            defer_change(cuts, limit);
        }
    }
}

void cut_cubes_shorten_edges(CutCells *cuts) {
    visit_cut_edges(cuts, remove_stub);
    visit_cut_faces(cuts, find_edge_limits);
    for (size_t k = 0; k < cuts->changes.count; k++) {
        const FractionChange limit = cuts->changes.items[k];
        *limit.pec_fraction = (Real)fmax(*limit.pec_fraction, limit.value);
    }
    LIST_FREE(&cuts->changes);
}

static double area_of(const CutCells *cuts, Site face) {
    const double open = open_fraction(cuts, face);
    if (open == 0 || open == 1 || face_is_slanted(cuts, face)) {
        return open;
    }
    double edges = 0;
    for (int n = 0; n < FACE_EDGES; n++) {
        edges += open_fraction(cuts, face_edge(cuts->grid, face, n));
    }
    return fmax(open, edges / FACE_EDGES);
}

static Site cube_face(Site corner, int f) {
    const Axis normal = (Axis)(f / SIDE_COUNT);
    return slot_beside(corner, slot_of(PHASE_H, normal), normal, f % SIDE_COUNT);
}

// Faces are counted outwards, so two of them pass their common edge in opposite directions.
static Cube cube_at(const CutCells *cuts, Site corner, double limit) {
    Cube cube = {.limit = limit * (1 + ROUNDING)};
    double width[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        width[axis] = grid_relative_width(
            cuts->grid, slot_beside(corner, slot_of(PHASE_E, axis), axis, 0), axis);
    }
    for (int f = 0; f < CUBE_FACES; f++) {
        const Axis normal = (Axis)(f / SIDE_COUNT);
        const Site face = cube_face(corner, f);
        cube.area[f] = area_of(cuts, face);
        for (int g = 0; g < f - f % SIDE_COUNT; g++) {
            const Axis axis = (Axis)(g / SIDE_COUNT);
            const Slot edge = slot_of(PHASE_E, third_axis(normal, axis));
            const double length =
                open_fraction(cuts, slot_beside(face, edge, axis, g % SIDE_COUNT));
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

// Whether limit diag(area) - coupling is positive definite.
static bool is_stable(const Cube *cube, double strength) {
    double matrix[CUBE_FACES][CUBE_FACES];
    for (int f = 0; f < CUBE_FACES; f++) {
        for (int g = 0; g < CUBE_FACES; g++) {
            matrix[f][g] = -cube->coupling[f][g];
        }
        matrix[f][f] += cube->limit * effective_area(cube->area[f], strength);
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

bool cube_is_within(const CutCells *cuts, Site corner, double limit) {
    const Cube cube = cube_at(cuts, corner, limit);
    return is_stable(&cube, 1);
}

bool cube_is_in_grid(const Grid *grid, Site corner) {
    bool inside = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t index = grid_wrap(grid, axis, site_index(corner, axis));
        inside &= index >= 0 && index < grid->cells[axis];
    }
    return inside;
}

static double limit_of(const CutCells *cuts, Site corner) {
    if (cuts->lends && !cube_is_in_grid(cuts->grid, corner)) {
        return INFINITY;
    }
    for (int f = 0; f < CUBE_FACES; f++) {
        if (face_is_slanted(cuts, cube_face(corner, f))) {
            return cuts->slanted_limit;
        }
    }
    return cuts->whole;
}

// The largest at which the cube is stable. At 0 every face counts as whole, which always is.
static double stable_strength(const CutCells *cuts, Site corner) {
    const double limit = limit_of(cuts, corner);
    if (isinf(limit)) {
        return 1;
    }
    const Cube cube = cube_at(cuts, corner, limit);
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

double cut_cubes_area(const CutCells *cuts, Site face) {
    const double area = area_of(cuts, face);
    if (area == 0 || area == 1) {
        return 1;
    }
    const Site below = site_moved(face, slot_axis(face.slot), -1);
    return effective_area(area, fmin(stable_strength(cuts, face), stable_strength(cuts, below)));
}

static void scale_face(CutCells *cuts, Site face) {
    *inverse_material_at(cuts, face) /= (Real)cut_cubes_area(cuts, face);
}

void cut_cubes_scale(CutCells *cuts) {
    visit_cut_faces(cuts, scale_face);
    visit_cut_edges(cuts, scale_edge);
}
