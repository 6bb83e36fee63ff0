// The plain path: each function updates one value in place. A step calls them in this order, each
// for all cells: ez, hx, hy, the first phase's currents and poles, dz, the second phase's, taps.
// The names are those of TM. cell/volume.h has a volume's updates.
#pragma once

#include "cell/poles.h"
#include "cell/state.h"

typedef struct {
    Problem problem;
    State state;
    Real *ez; // one a cell, in a plane
} PlainGrid;

SHARED_INLINE Real plain_stretched(const PlainGrid *grid, Axis axis, Phase phase, int64_t i,
                                   int64_t j, Real difference) {
    const int64_t at = psi_index(&grid->problem, axis, i, j);
    if (at < 0) {
        return difference;
    }
    const CpmlCoefficients layer =
        cpml_at(&grid->problem.stretch[axis], phase, axis == AXIS_X ? i : j);
    return stretched(difference, layer, state_psi(&grid->state, axis, phase) + at);
}

SHARED_INLINE void plain_ez(const PlainGrid *grid, int64_t i, int64_t j) {
    const int64_t at = cell_index(&grid->problem, i, j);
    grid->ez[at] = field_at(&grid->problem, &grid->state, SLOT_EZ, at);
}

SHARED_INLINE void plain_hx(const PlainGrid *grid, int64_t i, int64_t j) {
    const Problem *problem = &grid->problem;
    const int64_t at = cell_index(problem, i, j);
    const int64_t above = lattice_wrap(&problem->lattice, AXIS_Y, j + 1);
    const Real rise = (above < 0 ? 0 : grid->ez[cell_index(problem, i, above)]) - grid->ez[at];
    Real *flux = &grid->state.array[SLOT_HX][at];
    *flux = next_flux_x(*flux, coefficient_at(problem->loss_factor[SLOT_HX], at),
                        plain_stretched(grid, AXIS_Y, PHASE_H, i, j, rise));
}

SHARED_INLINE void plain_hy(const PlainGrid *grid, int64_t i, int64_t j) {
    const Problem *problem = &grid->problem;
    const int64_t at = cell_index(problem, i, j);
    const int64_t right = lattice_wrap(&problem->lattice, AXIS_X, i + 1);
    const Real rise = (right < 0 ? 0 : grid->ez[cell_index(problem, right, j)]) - grid->ez[at];
    Real *flux = &grid->state.array[SLOT_HY][at];
    *flux = next_flux_y(*flux, coefficient_at(problem->loss_factor[SLOT_HY], at),
                        plain_stretched(grid, AXIS_X, PHASE_H, i, j, rise));
}

SHARED_INLINE void plain_dz(const PlainGrid *grid, int64_t i, int64_t j) {
    const Problem *problem = &grid->problem;
    const State *state = &grid->state;
    const int64_t at = cell_index(problem, i, j);
    const Real along_x = field_at(problem, state, SLOT_HY, at) -
                         field_anywhere(problem, state, SLOT_HY, i - 1, j, 0);
    const Real along_y = field_at(problem, state, SLOT_HX, at) -
                         field_anywhere(problem, state, SLOT_HX, i, j - 1, 0);
    Real *flux = &state->array[SLOT_EZ][at];
    *flux = next_flux_z(*flux, coefficient_at(problem->loss_factor[SLOT_EZ], at),
                        plain_stretched(grid, AXIS_X, PHASE_E, i, j, along_x),
                        plain_stretched(grid, AXIS_Y, PHASE_E, i, j, along_y));
}

SHARED_INLINE void plain_current(const PlainGrid *grid, Phase phase, size_t index,
                                 const Real *signals) {
    const Problem *problem = &grid->problem;
    const Site site = problem->currents[index].site;
    if (slot_phase(site.slot) == phase) {
        grid->state.array[site.slot][site_index(problem, site)] +=
            current_value(problem, index, signals);
    }
}

SHARED_INLINE void plain_poles(const PlainGrid *grid, const PoleRun *run, int32_t cell) {
    const Problem *problem = &grid->problem;
    const Slot slot = run->site.slot;
    const int64_t at = site_index(problem, run->site) + cell;
    const PoleState poles = {grid->state.array[STATE_POLES] + run->first_state + cell,
                             (size_t)run->length};
    poles_advance(problem, problem->media[run->medium], grid->state.array[slot] + at,
                  problem->loss_factor[slot] ? problem->loss_factor[slot] + at : NULL, poles, poles,
                  1);
}

SHARED_INLINE Real plain_probe(const PlainGrid *grid, size_t index) {
    const Site site = grid->problem.probe_sites[index];
    const int64_t at = site_index(&grid->problem, site);
    return unsigned_zero(field_at(&grid->problem, &grid->state, site.slot, at));
}
