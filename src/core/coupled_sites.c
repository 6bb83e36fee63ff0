#include "core/coupled_sites.h"

#include "core/fold.h"

const uint32_t *coupled_sites_by_state(const Coupling *coupling, Pool *pool) {
    uint32_t *site_of_state = pool_allocate(pool, coupling->state_count, sizeof *site_of_state);
    for (size_t n = 0, state = 0; site_of_state && n < coupling->site_count; n++) {
        for (uint32_t k = 0; k < coupled_state_count(coupling, n); k++) {
            site_of_state[state++] = (uint32_t)n;
        }
    }
    return site_of_state;
}

const CoupledSite *coupled_site_of_state(const Coupling *coupling, uint32_t state) {
    size_t low = 0, high = coupling->site_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(coupling->sites[middle].first_state <= state ? &low : &high) = middle;
    }
    return &coupling->sites[low];
}

int32_t cells_to_neighbour(const Lattice *lattice, Axis axis, Site from, Site to) {
    const int32_t period = (int32_t)lattice->count[axis];
    const int32_t cells = axis == AXIS_X   ? to.i - from.i
                          : axis == AXIS_Y ? to.j - from.j
                                           : to.k - from.k;
    const int32_t halves =
        2 * cells + slot_is_staggered(to.slot, axis) - slot_is_staggered(from.slot, axis);
    const bool wraps = lattice->periodic[axis] && abs(halves) > period;
    return wraps ? cells + (halves > 0 ? -period : period) : cells;
}
