#include "plan/window_sites.h"

#include "core/coupled_sites.h"

typedef struct {
    const Problem *problem;
    TilePlan *plan;
    const uint32_t *site_of_state;
    WindowCoupling *window; // that is being listed
    bool failed;
} SiteLister;

static void add_site(void *context, const Tile *tile, const SiteSpan *span, int64_t x, int64_t y) {
    SiteLister *lister = context;
    const Coupling *coupling = &lister->problem->coupling;
    const CoupledSite *given = &coupling->sites[span->index];
    WindowSite site = {*given, given->first_state, coupled_state_count(coupling, span->index),
                       tile_owns(tile, x, y)};
    site.own.site.i = (int32_t)(x - tile->window.from[AXIS_X]);
    site.own.site.j = (int32_t)(y - tile->window.from[AXIS_Y]);
    site.own.first_state = lister->window->state_count;
    lister->window->state_count += site.state_count;
    lister->failed |= !LIST_PUSH(&lister->plan->sites, site);
}

static int compare_places(const void *key, const void *item) {
    const Site a = *(const Site *)key, b = ((const WindowSite *)item)->own.site;
    return a.j != b.j ? a.j - b.j : a.slot != b.slot ? (int)a.slot - (int)b.slot : a.i - b.i;
}

// Returns how many of the problem's terms have their site in the window.
static uint32_t add_terms(SiteLister *lister, const WindowSite *site, size_t first,
                          uint32_t count) {
    const Lattice *lattice = &lister->problem->lattice;
    const Coupling *coupling = &lister->problem->coupling;
    TilePlan *plan = lister->plan;
    const Site from = coupling->sites[lister->site_of_state[site->source]].site;
    const size_t before = plan->terms.count;
    for (size_t k = first; k < first + count; k++) {
        CouplingTerm term = coupling->terms[k];
        const Site to = coupling->sites[lister->site_of_state[term.state]].site;
        const Site place = {site->own.site.i + cells_to_neighbour(lattice, AXIS_X, from, to),
                            site->own.site.j + cells_to_neighbour(lattice, AXIS_Y, from, to), 0,
                            to.slot};
        const WindowSite *found =
            bsearch(&place, plan->sites.items + lister->window->first_site,
                    lister->window->site_count, sizeof *found, compare_places);
        if (found) {
            term.state += found->own.first_state - found->source;
            lister->failed |= !LIST_PUSH(&plan->terms, term);
        }
    }
    return (uint32_t)(plan->terms.count - before);
}

static void list_window(SiteLister *lister, const SpanIndex *index, Tile *tile) {
    TilePlan *plan = lister->plan;
    WindowCoupling *window = lister->window = &tile->coupling;
    window->first_site = plan->sites.count;
    window->first_term = plan->terms.count;
    window->first_state = plan->state_count;
    window_walk(&(WindowWalk){&lister->problem->lattice, index, SLOT_HX, SLOT_HY, add_site, lister},
                tile);
    window->site_count = (uint32_t)(plan->sites.count - window->first_site);
    plan->state_count += window->state_count;
    for (size_t n = window->first_site; n < plan->sites.count; n++) {
        WindowSite *site = &plan->sites.items[n];
        const CoupledSite given = site->own;
        site->own.first_term = (uint32_t)(plan->terms.count - window->first_term);
        site->own.field_terms = add_terms(lister, site, given.first_term, given.field_terms);
        site->own.exchange_terms = add_terms(
            lister, site, (size_t)given.first_term + given.field_terms, given.exchange_terms);
    }
}

bool window_sites_list(TilePlan *plan, const Problem *problem) {
    if (problem->coupling.site_count == 0) {
        return true;
    }
    Pool pool = {0};
    const SpanIndex index = spans_index_kind(problem, SPANS_COUPLED, &pool);
    SiteLister lister = {problem, plan,
                         .site_of_state = coupled_sites_by_state(&problem->coupling, &pool)};
    lister.failed = pool.failed;
    for (size_t k = 0; k < plan->tiles.count && !lister.failed; k++) {
        if (!plan->tiles.items[k].dense_only) {
            list_window(&lister, &index, &plan->tiles.items[k]);
        }
    }
    pool_free(&pool);
    return !lister.failed;
}
