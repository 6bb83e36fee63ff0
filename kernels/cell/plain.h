// The plain path: each function updates one value in place. In 2-D a step calls them in this order,
// each for all cells: ez, hx, hy, the currents and poles on H, dz, those on E, the probes. The
// names are those of TM.
#pragma once

#include "cell/poles.h"
#include "cell/yee.h"

SHARED_INLINE void plain_ez(const PlainGrid *grid, CellIndex place) {
    const int64_t at = place_index(&grid->problem, place);
    grid->ez[at] = field_at(&grid->problem, &grid->state, SLOT_EZ, at);
}

SHARED_INLINE void plain_hx(const PlainGrid *grid, CellIndex place) {
    yee_update(grid, SLOT_HX, place);
}

SHARED_INLINE void plain_hy(const PlainGrid *grid, CellIndex place) {
    yee_update(grid, SLOT_HY, place);
}

SHARED_INLINE void plain_dz(const PlainGrid *grid, CellIndex place) {
    yee_update(grid, SLOT_EZ, place);
}

SHARED_INLINE void plain_current(const PlainGrid *grid, Phase phase, size_t index,
                                 const Real *signals) {
    const Problem *problem = &grid->problem;
    const Site site = problem->currents[index].site;
    if (slot_phase(site.slot) == phase) {
        grid->state.array[site.slot][site_offset(problem, site)] +=
            current_value(problem, index, signals);
    }
}

SHARED_INLINE void plain_poles(const PlainGrid *grid, const PoleRun *run, int32_t cell) {
    const Problem *problem = &grid->problem;
    const Slot slot = run->site.slot;
    const int64_t at = site_offset(problem, run->site) + cell;
    const PoleState poles = {grid->state.array[STATE_POLES] + run->first_state + cell,
                             (size_t)run->length};
    poles_advance(problem, problem->media[run->medium], grid->state.array[slot] + at,
                  problem->loss_factor[slot] ? problem->loss_factor[slot] + at : NULL, poles, poles,
                  1);
}

SHARED_INLINE Real plain_probe(const PlainGrid *grid, size_t index) {
    const Site site = grid->problem.probe_sites[index];
    const int64_t at = site_offset(&grid->problem, site);
    return unsigned_zero(field_at(&grid->problem, &grid->state, site.slot, at));
}
