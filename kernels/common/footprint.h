// The memory that a problem takes on a device.
#pragma once

#include "core/backend.h"

// The arrays that grow with the grid. The tuned kernels hold the state twice; the plain ones hold
// it once, and Ez.
SHARED_INLINE size_t footprint_bytes(const Problem *problem, Kernels kernels) {
    const size_t cells = (size_t)lattice_length(&problem->lattice);
    size_t reals = kernels == KERNELS_PLAIN ? cells : 0;
    for (int array = 0; array < STATE_SUMS; array++) {
        reals += state_length(problem, (StateArray)array) * (kernels == KERNELS_PLAIN ? 1 : 2);
    }
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        reals += (problem->gain[slot] ? cells : 0) + (problem->keep[slot] ? cells : 0);
    }
    return reals * sizeof(Real) + problem->sum_count * sizeof(Phasor);
}
