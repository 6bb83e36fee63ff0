// The two stages of a problem's coupled site, in place.
#pragma once

#include "cell/coupling.h"
#include "cell/state.h"

SHARED_INLINE void plain_coupled_fluxes(const FieldView *grid, size_t index) {
    const Coupling *coupling = &grid->problem.coupling;
    const CoupledSite *site = &coupling->sites[index];
    coupled_advance_fluxes(&grid->problem, site, coupling->fluxes, 1,
                           *field_at(grid, site->site.slot, site_place(site->site)),
                           grid->state.array[STATE_COUPLED]);
}

SHARED_INLINE void plain_coupled_field(const FieldView *grid, size_t index) {
    const Coupling *coupling = &grid->problem.coupling;
    const CoupledSite *site = &coupling->sites[index];
    *field_at(grid, site->site.slot, site_place(site->site)) =
        coupled_advance_field(site, coupling->terms, 1, grid->state.array[STATE_COUPLED]);
}
