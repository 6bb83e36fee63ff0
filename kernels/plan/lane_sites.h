// Coupled sites as a GPU reads them. The fluxes and the terms of each WARP_LANES sites are
// interleaved, so that a warp finds those with one number side by side.
#pragma once

#include "plan/tile_kinds.h"
#include "plan/tiles.h"

// A CoupledSite in two loads.
typedef struct __attribute__((aligned(16))) LaneSite {
    int64_t place; // its element of the lattice, or x + WINDOW_PITCH y in a window
    uint32_t first_state, first_flux, first_term;
    uint8_t slot, flux_count, field_terms, exchange_terms;
} LaneSite;

enum { WINDOW_PITCH = 1 << 8 };

// Marks the sources of the states that a tile owns.
static const uint32_t SOURCE_OWNED = 1U << 31;

// It starts zeroed.
typedef struct {
    LIST(LaneSite) sites;
    LIST(Flux) fluxes;
    LIST(CouplingTerm) terms;
    LIST(uint32_t) sources; // for each element of the windows' states, that of STATE_COUPLED
} LaneSites;

// For the whole lattice. False if memory ran out, here and below.
bool lane_sites_of_problem(LaneSites *lanes, const Problem *problem);
// For the windows of a plan, whose first_site and first_state then count in these lists too.
bool lane_sites_of_windows(LaneSites *lanes, const TilePlan *plan, const Problem *problem);
void lane_sites_free(LaneSites *lanes);

SHARED_INLINE CoupledSite coupled_site_of(LaneSite lane) {
    const CoupledSite site = {{0, 0, 0, (Slot)lane.slot},
                              lane.first_state,
                              lane.first_flux,
                              lane.flux_count,
                              lane.first_term,
                              lane.field_terms,
                              lane.exchange_terms};
    return site;
}
