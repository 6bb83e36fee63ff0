#include "media/conductors.h"

#include "grid/scaling.h"

typedef struct {
    const Lattice *lattice;
    Real *const *closed;
    bool z_electric;
} Cuts;

// One step past a wall lies the mirror image of the last site.
static int64_t folded(const Lattice *lattice, Axis axis, int64_t index) {
    const int64_t wrapped = lattice_wrap(lattice, axis, index);
    return wrapped >= 0 ? wrapped : index < 0 ? 0 : lattice->count[axis] - 1;
}

static float open_share(const Cuts *cuts, Slot slot, int64_t i, int64_t j) {
    const Lattice *lattice = cuts->lattice;
    const int64_t at = folded(lattice, AXIS_Y, j) * lattice->pitch + folded(lattice, AXIS_X, i);
    return 1 - (float)cuts->closed[slot][at];
}

// What stands in a magnetic site's denominator. Inside a conductor H stays 0 with any gain.
static float magnetic_share(const Cuts *cuts, Slot slot, int64_t i, int64_t j) {
    const float open = open_share(cuts, slot, i, j);
    return open > 0 ? open : 1;
}

// What multiplies the gain of a site of slot X or Y.
static float link_factor(const Cuts *cuts, Slot slot, int64_t i, int64_t j) {
    if (cuts->z_electric) {
        return 1 / magnetic_share(cuts, slot, i, j);
    }
    const float near = open_share(cuts, SLOT_EZ, i, j);
    const float far = open_share(cuts, SLOT_EZ, i + (slot == SLOT_HY), j + (slot == SLOT_HX));
    return fminf(open_share(cuts, slot, i, j), 2 * fminf(near, far));
}

static float scalar_factor(const Cuts *cuts, int64_t i, int64_t j) {
    const float own = cuts->z_electric ? open_share(cuts, SLOT_EZ, i, j)
                                       : 1 / magnetic_share(cuts, SLOT_EZ, i, j);
    const float links = link_factor(cuts, SLOT_HX, i, j) + link_factor(cuts, SLOT_HX, i, j - 1) +
                        link_factor(cuts, SLOT_HY, i, j) + link_factor(cuts, SLOT_HY, i - 1, j);
    return own * links > 4 ? 4 / links : own;
}

// Whether all nine sites that bear on a cell's factors are wholly open, or all wholly closed.
static bool is_far_from_faces(const Cuts *cuts, int64_t i, int64_t j) {
    const int64_t *count = cuts->lattice->count, pitch = cuts->lattice->pitch, at = j * pitch + i;
    if (i == 0 || j == 0 || i + 1 == count[AXIS_X] || j + 1 == count[AXIS_Y]) {
        return false;
    }
    const Real *x = cuts->closed[SLOT_HX] + at, *y = cuts->closed[SLOT_HY] + at;
    const Real *z = cuts->closed[SLOT_EZ] + at;
    const Real sum = x[0] + x[-pitch] + y[0] + y[-1] + z[0] + z[-1] + z[1] + z[-pitch] + z[pitch];
    return sum == 0 || sum == 9;
}

void conductors_apply(const Grid *grid, Real *const closed[SLOTS_2D],
                      Real *const inverse_material[SLOTS_2D]) {
    const Lattice *lattice = &grid->lattice;
    const Cuts cuts = {lattice, closed, slot_is_electric(grid, SLOT_EZ)};
#pragma omp parallel for
    for (int64_t j = 0; j < lattice->count[AXIS_Y]; j++) {
        for (int64_t i = 0; i < lattice->count[AXIS_X]; i++) {
            if (is_far_from_faces(&cuts, i, j)) {
                continue;
            }
            const int64_t at = j * lattice->pitch + i;
            inverse_material[SLOT_HX][at] *= link_factor(&cuts, SLOT_HX, i, j);
            inverse_material[SLOT_HY][at] *= link_factor(&cuts, SLOT_HY, i, j);
            inverse_material[SLOT_EZ][at] *= scalar_factor(&cuts, i, j);
        }
    }
}
