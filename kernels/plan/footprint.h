// The memory that a problem takes on a device.
#pragma once

#include "core/backend.h"

// The arrays that grow with the grid. A plane's plain kernels hold Ez beside the state. A second
// copy of the state, where there is one, leaves out the poles of a volume.
SHARED_INLINE size_t footprint_bytes(const Problem *problem, bool second_copy) {
    const bool volume = lattice_is_3d(&problem->lattice);
    const size_t cells = (size_t)lattice_length(&problem->lattice);
    size_t reals = second_copy || volume ? 0 : cells;
    for (int array = 0; array < STATE_SUMS; array++) {
        const bool twice = second_copy && !(volume && array == STATE_POLES);
        reals += state_length(problem, (StateArray)array) * (twice ? 2 : 1);
    }
    for (int slot = 0; slot < SLOTS_3D; slot++) {
        reals += (problem->inverse_material[slot] ? cells : 0) +
                 (problem->loss_factor[slot] ? cells : 0);
    }
    return reals * sizeof(Real) + problem->sum_count * sizeof(Phasor);
}
