#include "model/conductors.h"

#include "model/scaling.h"

// What the open part multiplies a gain by. H inside a conductor stays 0 by itself.
static float factor_of(bool electric, float closed) {
    return electric ? 1 - closed : closed < 1 ? 1 / (1 - closed) : 1;
}

// The sum of the factors of the four sites of slots X and Y around a site of slot Z.
static float neighbour_factors(const Lattice *lattice, float *const closed[SLOT_COUNT],
                               bool electric, int64_t i, int64_t j) {
    // Past a wall lies the mirror image.
    const int64_t left = index_max(lattice_wrap(lattice, AXIS_X, i - 1), 0);
    const int64_t below = index_max(lattice_wrap(lattice, AXIS_Y, j - 1), 0);
    const int64_t pitch = lattice->pitch;
    return factor_of(electric, closed[SLOT_X][j * pitch + i]) +
           factor_of(electric, closed[SLOT_X][below * pitch + i]) +
           factor_of(electric, closed[SLOT_Y][j * pitch + i]) +
           factor_of(electric, closed[SLOT_Y][j * pitch + left]);
}

void conductors_apply(const Grid *grid, float *const closed[SLOT_COUNT],
                      Real *const gain[SLOT_COUNT]) {
    const Lattice *lattice = &grid->lattice;
    const bool z_electric = slot_is_electric(grid, SLOT_Z);
#pragma omp parallel for
    for (int64_t j = 0; j < lattice->count[AXIS_Y]; j++) {
        for (int64_t i = 0; i < lattice->count[AXIS_X]; i++) {
            const int64_t at = j * lattice->pitch + i;
            const float own = factor_of(z_electric, closed[SLOT_Z][at]);
            const float around = neighbour_factors(lattice, closed, !z_electric, i, j);
            gain[SLOT_Z][at] *= own * around > 4 ? 4 / around : own;
            gain[SLOT_X][at] *= factor_of(!z_electric, closed[SLOT_X][at]);
            gain[SLOT_Y][at] *= factor_of(!z_electric, closed[SLOT_Y][at]);
        }
    }
}
