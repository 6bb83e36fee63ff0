#include "plan/lane_sites.h"

// The sites of one warp, and the lists that their numbers count in.
typedef struct {
    CoupledSite sites[WARP_LANES];
    int64_t places[WARP_LANES];
    size_t count;
    const Flux *fluxes;
    const CouplingTerm *terms;
} WarpSites;

// Appends zeros for the rows of the longest lists.
static bool add_rows(LaneSites *lanes, const WarpSites *warp) {
    size_t fluxes = 0, terms = 0;
    for (const CoupledSite *site = warp->sites; site < warp->sites + warp->count; site++) {
        fluxes = (size_t)index_max((int64_t)fluxes, (int64_t)WARP_LANES * site->flux_count);
        terms = (size_t)index_max((int64_t)terms,
                                  (int64_t)WARP_LANES * (site->field_terms + site->exchange_terms));
    }
    if (!LIST_RESERVE(&lanes->fluxes, fluxes) || !LIST_RESERVE(&lanes->terms, terms + 1)) {
        return false;
    }
    memset(lanes->fluxes.items + lanes->fluxes.count, 0, fluxes * sizeof(Flux));
    memset(lanes->terms.items + lanes->terms.count, 0, terms * sizeof(CouplingTerm));
    lanes->fluxes.count += fluxes;
    lanes->terms.count += terms;
    return lanes->fluxes.count < UINT32_MAX && lanes->terms.count < UINT32_MAX;
}

static bool add_warp(LaneSites *lanes, const WarpSites *warp) {
    const size_t first_flux = lanes->fluxes.count, first_term = lanes->terms.count;
    bool added = add_rows(lanes, warp);
    for (size_t lane = 0; lane < warp->count && added; lane++) {
        const CoupledSite *site = &warp->sites[lane];
        for (size_t k = 0; k < site->flux_count; k++) {
            lanes->fluxes.items[first_flux + k * WARP_LANES + lane] =
                warp->fluxes[site->first_flux + k];
        }
        for (size_t k = 0; k < (size_t)site->field_terms + site->exchange_terms; k++) {
            lanes->terms.items[first_term + k * WARP_LANES + lane] =
                warp->terms[site->first_term + k];
        }
        added = LIST_PUSH(&lanes->sites,
                          (LaneSite){warp->places[lane], site->first_state,
                                     (uint32_t)(first_flux + lane), (uint32_t)(first_term + lane),
                                     (uint8_t)site->site.slot, (uint8_t)site->flux_count,
                                     (uint8_t)site->field_terms, (uint8_t)site->exchange_terms});
    }
    return added;
}

// Adds the warp once it is full, or has its last site.
static bool add_site(LaneSites *lanes, WarpSites *warp, const CoupledSite *site, int64_t place,
                     bool is_last) {
    warp->sites[warp->count] = *site;
    warp->places[warp->count++] = place;
    if (warp->count < WARP_LANES && !is_last) {
        return true;
    }
    const bool added = add_warp(lanes, warp);
    warp->count = 0;
    return added;
}

bool lane_sites_of_problem(LaneSites *lanes, const Problem *problem) {
    const Coupling *coupling = &problem->coupling;
    WarpSites warp = {.fluxes = coupling->fluxes, .terms = coupling->terms};
    bool added = true;
    for (size_t n = 0; n < coupling->site_count && added; n++) {
        const CoupledSite *site = &coupling->sites[n];
        added = add_site(lanes, &warp, site, site_offset(problem, site->site),
                         n + 1 == coupling->site_count);
    }
    return added;
}

static bool add_window(LaneSites *lanes, const TilePlan *plan, const Problem *problem,
                       const WindowCoupling *window) {
    WarpSites warp = {.fluxes = problem->coupling.fluxes,
                      .terms = plan->terms.items + window->first_term};
    bool added = true;
    for (size_t n = 0; n < window->site_count && added; n++) {
        const WindowSite *site = &plan->sites.items[window->first_site + n];
        added = add_site(lanes, &warp, &site->own,
                         site->own.site.i + (int64_t)WINDOW_PITCH * site->own.site.j,
                         n + 1 == window->site_count);
        for (uint32_t k = 0; k < site->state_count && added; k++) {
            added =
                LIST_PUSH(&lanes->sources, (site->source + k) | (site->owned ? SOURCE_OWNED : 0));
        }
    }
    return added;
}

bool lane_sites_of_windows(LaneSites *lanes, const TilePlan *plan, const Problem *problem) {
    bool added = true;
    for (size_t k = 0; k < plan->tiles.count && added; k++) {
        const WindowCoupling *window = &plan->tiles.items[k].coupling;
        added = window->site_count == 0 || add_window(lanes, plan, problem, window);
    }
    return added;
}

void lane_sites_free(LaneSites *lanes) {
    LIST_FREE(&lanes->sites);
    LIST_FREE(&lanes->fluxes);
    LIST_FREE(&lanes->terms);
    LIST_FREE(&lanes->sources);
}
