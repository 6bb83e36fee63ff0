// The memory that a problem takes on a device.
#pragma once

#include "core/backend.h"

// The arrays that grow with the grid.
SHARED_INLINE size_t footprint_bytes(const Problem *problem, bool second_copy) {
    const size_t cells = (size_t)lattice_length(&problem->lattice);
    // The plain kernels hold Dz beside a 2-D state.
    size_t reals = second_copy || lattice_is_3d(&problem->lattice) ? 0 : cells;
    for (int array = 0; array < STATE_SUMS; array++) {
        reals += state_length(problem, (StateArray)array) * (second_copy ? 2 : 1);
    }
    for (int slot = 0; slot < SLOTS_3D; slot++) {
        reals += (problem->inverse_material[slot] ? cells : 0) +
                 (problem->conductance[slot] ? cells : 0);
    }
    const Coupling *coupling = &problem->coupling;
    return reals * sizeof(Real) + problem->sum_count * sizeof(Phasor) +
           coupling->site_count * sizeof(CoupledSite) + coupling->flux_count * sizeof(Flux) +
           coupling->term_count * sizeof(CouplingTerm);
}
