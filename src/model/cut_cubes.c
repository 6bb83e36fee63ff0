#include "model/cut_cubes.h"

#include <math.h>

#include "core/grid.h"
#include "model/site.h"

enum { CUBE_FACES = VOLUME_AXES * SIDE_COUNT, BISECTIONS = 7 };

// The largest eigenvalue of a whole cell's matrix, with room for rounding.
static const double WHOLE_CELL = 6 * (1 + 1e-6);

typedef struct {
    const Lattice *lattice;
    Real *const *closed;
    Real *const *gain;
} Cuts;

// One cell. Face 2 a + side is normal to axis a.
typedef struct {
    double area[CUBE_FACES];
    double coupling[CUBE_FACES][CUBE_FACES]; // curl (edges' shares) curlᵀ
} Cube;

typedef void Visit(const Cuts *cuts, Site site);

// The site of a slot that has the indices of `site`, but for some steps along an axis.
static Site moved(Site site, Slot slot, Axis axis, int64_t steps) {
    int64_t index[VOLUME_AXES] = {site.i, site.j, site.k};
    index[axis] += steps;
    return site_at(slot, index);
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
    const Slot slot = volume_slot(PHASE_SECOND, third_axis(slot_axis(face.slot), axis));
    return moved(face, slot, axis, side);
}

static void limit_edges(const Cuts *cuts, Site face) {
    const Real least = (Real)(1 - 2 * open_share(cuts, face));
    const Axis normal = slot_axis(face.slot);
    for (Axis axis = next_axis(normal); axis != normal; axis = next_axis(axis)) {
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            Real *closed = closed_at(cuts, edge_of(face, axis, side));
            if (closed && *closed < least) {
                *closed = least;
            }
        }
    }
}

// Faces are counted outwards, so two of them pass their common edge in opposite directions.
static Cube cube_at(const Cuts *cuts, Site corner) {
    Cube cube = {0};
    for (int f = 0; f < CUBE_FACES; f++) {
        const Axis normal = (Axis)(f / SIDE_COUNT);
        const Site face = moved(corner, volume_slot(PHASE_FIRST, normal), normal, f % SIDE_COUNT);
        cube.area[f] = open_share(cuts, face);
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
static double gain_kept(const Cuts *cuts, Site corner) {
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

static void scale_face(const Cuts *cuts, Site face) {
    const Site below = moved(face, face.slot, slot_axis(face.slot), -1);
    const double kept = fmin(gain_kept(cuts, face), gain_kept(cuts, below));
    cuts->gain[face.slot][site_element(cuts->lattice, face)] /=
        (Real)eased(open_share(cuts, face), kept);
}

static void scale_edge(const Cuts *cuts, Site edge) {
    cuts->gain[edge.slot][site_element(cuts->lattice, edge)] *= (Real)open_share(cuts, edge);
}

// Visits a phase's sites that are partly closed.
static void visit_cut(const Cuts *cuts, Phase phase, Visit *visit, bool parallel) {
    const Lattice *lattice = cuts->lattice;
    const int64_t rows = lattice_rows(lattice), height = lattice->count[AXIS_Y];
    for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
        const Slot slot = volume_slot(phase, axis);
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

void cut_cubes_apply(const Lattice *lattice, Real *const closed[VOLUME_SLOTS],
                     Real *const gain[VOLUME_SLOTS]) {
    const Cuts cuts = {lattice, closed, gain};
    visit_cut(&cuts, PHASE_FIRST, limit_edges, false);
    visit_cut(&cuts, PHASE_FIRST, scale_face, true);
    visit_cut(&cuts, PHASE_SECOND, scale_edge, true);
}
