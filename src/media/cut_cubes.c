#include "media/cut_cubes.h"

#include <math.h>

#include "core/list.h"
#include "grid/grid.h"
#include "grid/site.h"

enum { FACE_EDGES = 4, CUBE_FACES = AXES_3D * SIDE_COUNT, BISECTIONS = 7 };

// The largest eigenvalue of a whole cell's matrix, with room for rounding.
static const double WHOLE_CELL = 6 * (1 + 1e-6);

typedef struct {
    Real *closed;
    Real least;
} Limit;

typedef struct {
    const Lattice *lattice;
    Real *const *closed;
    Real *const *inverse_material;
    LIST(Limit) limits;
    bool failed;
} Cuts;

// One cell. Face 2 a + side is normal to axis a.
typedef struct {
    double area[CUBE_FACES];
    double coupling[CUBE_FACES][CUBE_FACES]; // curl (edges' shares) curlᵀ
} Cube;

typedef void Visit(Cuts *cuts, Site site);

// The site of a slot that has the indices of `site`, but for some steps along an axis.
static Site moved(Site site, Slot slot, Axis axis, int64_t steps) {
    site.slot = slot;
    return site_moved(site, axis, steps);
}

// NULL past a wall.
static Real *closed_at(const Cuts *cuts, Site site) {
    const bool exists = site_wrap(cuts->lattice, &site);
    return exists ? &cuts->closed[site.slot][site_element(cuts->lattice, site)] : NULL;
}

static double open_share(const Cuts *cuts, Site site) {
    const Real *closed = closed_at(cuts, site);
    return closed ? 1 - *closed : 0;
}

// A face's edge on one side along an axis.
static Site edge_of(Site face, Axis axis, Side side) {
    const Slot slot = slot_of(PHASE_E, third_axis(slot_axis(face.slot), axis));
    return moved(face, slot, axis, side);
}

static Site nth_edge(Site face, int n) {
    const Axis next = next_axis(slot_axis(face.slot));
    return edge_of(face, n < SIDE_COUNT ? next : next_axis(next), (Side)(n % SIDE_COUNT));
}

static void scale_edge(Cuts *cuts, Site edge) {
    cuts->inverse_material[edge.slot][site_element(cuts->lattice, edge)] *=
        (Real)open_share(cuts, edge);
}

// An edge beside a closed face leads into a corner too small to be measured.
static void close_stub(Cuts *cuts, Site edge) {
    const Axis along = slot_axis(edge.slot);
    for (Axis axis = next_axis(along); axis != along; axis = next_axis(axis)) {
        const Slot slot = slot_of(PHASE_H, third_axis(along, axis));
        for (int64_t step = -1; step <= 0; step++) {
            const Real *face = closed_at(cuts, moved(edge, slot, axis, step));
            if (face && *face == 1) {
                *closed_at(cuts, edge) = 1;
                scale_edge(cuts, edge);
            }
        }
    }
}

static void find_limits(Cuts *cuts, Site face) {
    double longest = 0;
    for (int n = 0; n < FACE_EDGES; n++) {
        longest = fmax(longest, open_share(cuts, nth_edge(face, n)));
    }
    for (int n = 0; n < FACE_EDGES && longest > 0; n++) {
        const Limit limit = {closed_at(cuts, nth_edge(face, n)),
                             (Real)(1 - 2 * open_share(cuts, face) / longest)};
        if (limit.closed && *limit.closed < limit.least) {
            cuts->failed |= !LIST_PUSH(&cuts->limits, limit);
        }
    }
}

static double area_of(const Cuts *cuts, Site face) {
    double edges = 0;
    for (int n = 0; n < FACE_EDGES; n++) {
        edges += open_share(cuts, nth_edge(face, n));
    }
    const double open = open_share(cuts, face);
    return open > 0 ? fmax(open, edges / FACE_EDGES) : 0;
}

// Faces are counted outwards, so two of them pass their common edge in opposite directions.
static Cube cube_at(const Cuts *cuts, Site corner) {
    Cube cube = {0};
    for (int f = 0; f < CUBE_FACES; f++) {
        const Axis normal = (Axis)(f / SIDE_COUNT);
        const Site face = moved(corner, slot_of(PHASE_H, normal), normal, f % SIDE_COUNT);
        cube.area[f] = area_of(cuts, face);
        for (int g = 0; g < f - f % SIDE_COUNT; g++) {
            const Site edge = edge_of(face, (Axis)(g / SIDE_COUNT), (Side)(g % SIDE_COUNT));
            const double share = open_share(cuts, edge);
            cube.coupling[f][g] = cube.coupling[g][f] = -share;
            cube.coupling[f][f] += share;
            cube.coupling[g][g] += share;
        }
    }
    return cube;
}

// The area that a face counts for, if it keeps only a part of the gain that its cut would give it.
// Inside a conductor H stays 0 with any gain.
static double eased(double area, double kept) {
    return area > 0 ? fmin(area / kept, 1) : 1;
}

// Whether WHOLE_CELL diag(area) - coupling is positive definite.
static bool is_stable(const Cube *cube, double kept) {
    double matrix[CUBE_FACES][CUBE_FACES];
    for (int f = 0; f < CUBE_FACES; f++) {
        for (int g = 0; g < CUBE_FACES; g++) {
            matrix[f][g] = -cube->coupling[f][g];
        }
        matrix[f][f] += WHOLE_CELL * eased(cube->area[f], kept);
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

// The largest stable `kept`. At 0, every face counts as whole, which is always stable.
static double stable_share(const Cuts *cuts, Site corner) {
    const Cube cube = cube_at(cuts, corner);
    if (is_stable(&cube, 1)) {
        return 1;
    }
    double stable = 0, unstable = 1;
    for (int k = 0; k < BISECTIONS; k++) {
        const double kept = (stable + unstable) / 2;
        *(is_stable(&cube, kept) ? &stable : &unstable) = kept;
    }
    return stable;
}

static void scale_face(Cuts *cuts, Site face) {
    const Site below = moved(face, face.slot, slot_axis(face.slot), -1);
    const double kept = fmin(stable_share(cuts, face), stable_share(cuts, below));
    cuts->inverse_material[face.slot][site_element(cuts->lattice, face)] /=
        (Real)eased(area_of(cuts, face), kept);
}

// Visits a phase's sites that are partly closed.
static void visit_cut(Cuts *cuts, Phase phase, Visit *visit, bool parallel) {
    const Lattice *lattice = cuts->lattice;
    const int64_t rows = lattice_rows(lattice), height = lattice->count[AXIS_Y];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Slot slot = slot_of(phase, axis);
#pragma omp parallel for schedule(dynamic, 64) if (parallel)
        for (int64_t row = 0; row < rows; row++) {
            const Real *closed = cuts->closed[slot] + row * lattice->pitch;
            for (int64_t i = 0; i < lattice->count[AXIS_X]; i++) {
                if (closed[i] > 0 && closed[i] < 1) {
                    visit(cuts, site_at(slot, (const int64_t[]){i, row % height, row / height}));
                }
            }
        }
    }
}

bool cut_cubes_apply(const Lattice *lattice, Real *const closed[SLOTS_3D],
                     Real *const inverse_material[SLOTS_3D]) {
    Cuts cuts = {lattice, closed, .inverse_material = inverse_material};
    visit_cut(&cuts, PHASE_E, close_stub, true);
    visit_cut(&cuts, PHASE_H, find_limits, false);
    for (size_t k = 0; k < cuts.limits.count; k++) {
        const Limit limit = cuts.limits.items[k];
        *limit.closed = (Real)fmax(*limit.closed, limit.least);
    }
    LIST_FREE(&cuts.limits);
    visit_cut(&cuts, PHASE_H, scale_face, true);
    visit_cut(&cuts, PHASE_E, scale_edge, true);
    return !cuts.failed;
}
