#include "media/coupling.h"

#include <math.h>

#include "grid/scaling.h"
#include "media/absorber.h"
#include "media/coupled_terms.h"
#include "media/pole_runs.h"

// A site's curl is found as a change of its field, with the field's rounding. So its m is at least
// this share of vacuum's.
static const double LEAST_INVERSE = 0.01;

typedef struct {
    const Geometry *geometry;
    const Part *part;
    double absorber_index, vacuum_inverse;
    Real *const *inverse_material, *const *conductance;
    Problem *problem;
    CoupledEdges coupled;
    uint32_t *media; // by mixture, or NO_POLES
    // By edge. One with no fluxes depends on no other, and is an ordinary site.
    CoupledSite *sites;
    uint32_t *painted_media; // that its run of poles had
} Lowering;

// The m and m g of a mixture at a site, which no wall cuts.
static Flux flux_of(const Lowering *lowering, Site site, uint32_t mixture) {
    const Coefficients own =
        mixture == CONSTANT_MIXTURE
            ? (Coefficients){.inverse_material = 1}
            : mixing_electric(lowering->geometry,
                              &lowering->coupled.corners->mixtures.items[mixture]);
    Flux flux = {(Real)(own.inverse_material * lowering->vacuum_inverse), 0, (Real)own.loss,
                 mixture == CONSTANT_MIXTURE ? NO_POLES : lowering->media[mixture]};
    if (lowering->problem->loss_acts_on_poles) {
        absorber_add_loss(lowering->geometry->grid, lowering->absorber_index, site, &flux.drive,
                          &flux.loss);
    }
    return flux;
}

static bool add_media(Lowering *lowering, Pool *pool, Pool *scratch) {
    const Corners *corners = lowering->coupled.corners;
    bool *used = pool_allocate(scratch, corners->mixtures.count, sizeof *used);
    lowering->media = pool_allocate(scratch, corners->mixtures.count, sizeof *lowering->media);
    if (scratch->failed) {
        return false;
    }
    for (size_t n = 0; n < lowering->coupled.count; n++) {
        const CoupledEdge *edge = &lowering->coupled.edges[n];
        for (int k = 0; k < edge->flux_count; k++) {
            if (edge->fluxes[k].mixture != CONSTANT_MIXTURE) {
                used[edge->fluxes[k].mixture] = true;
            }
        }
    }
    return pole_media_append(lowering->geometry, corners->mixtures.items, used,
                             corners->mixtures.count, pool, lowering->problem, lowering->media);
}

static void make_ordinary(const Lowering *lowering, Site site, double inverse_epsilon) {
    const Flux vacuum = flux_of(lowering, site, CONSTANT_MIXTURE);
    const size_t at = part_element(lowering->part, site);
    const double inverse =
        inverse_epsilon * vacuum.drive * wall_factor(lowering->geometry->grid, site);
    lowering->inverse_material[site.slot][at] = (Real)inverse;
    if (lowering->conductance[site.slot]) {
        lowering->conductance[site.slot][at] = (Real)(vacuum.loss / inverse);
    }
}

// Whether no other edge's equations hold its flux. In a box with one piece, they are symmetric.
static bool is_alone(const CoupledEdges *coupled, const CoupledEdge *edge, const FluxSum *field) {
    bool alone =
        field->count == 1 && edge->flux_count == 1 && edge->fluxes[0].mixture == CONSTANT_MIXTURE;
    for (const EdgeEnd *end = edge->ends; end < edge->ends + SIDE_COUNT; end++) {
        alone &= end->corner == NO_INDEX ||
                 coupled->corners->corners.items[end->corner].piece_count == 1;
    }
    return alone;
}

static void count_terms(const Lowering *lowering, size_t index) {
    const CoupledEdge *edge = &lowering->coupled.edges[index];
    EdgeEquations equations;
    coupled_equations(lowering->geometry->grid, &lowering->coupled, index, &equations);
    if (is_alone(&lowering->coupled, edge, &equations.field)) {
        make_ordinary(lowering, edge->site, equations.field.terms[0].weight);
        return;
    }
    lowering->sites[index] = (CoupledSite){
        part_site(lowering->part, edge->site).site, .flux_count = (uint32_t)edge->flux_count,
        .field_terms = (uint32_t)equations.field.count, (uint32_t)equations.exchange.count};
}

// The element of the state that holds a flux's u. It may be the one after the site's last.
static size_t state_of(const Lowering *lowering, size_t index, uint32_t flux) {
    size_t state = (size_t)lowering->sites[index].first_state + COUPLED_FLUXES;
    for (uint32_t k = 0; k < flux; k++) {
        const uint32_t mixture = lowering->coupled.edges[index].fluxes[k].mixture;
        const Flux before = {.medium =
                                 mixture == CONSTANT_MIXTURE ? NO_POLES : lowering->media[mixture]};
        state += flux_state_count(lowering->problem, &before);
    }
    return state;
}

// False if the counts overflow their indices.
static bool place_sites(const Lowering *lowering, Coupling *coupling) {
    for (size_t n = 0; n < lowering->coupled.count; n++) {
        CoupledSite *site = &lowering->sites[n];
        if (site->flux_count > 0) {
            site->first_state = (uint32_t)coupling->state_count;
            site->first_flux = (uint32_t)coupling->flux_count;
            site->first_term = (uint32_t)coupling->term_count;
            coupling->site_count++;
            coupling->state_count += state_of(lowering, n, site->flux_count) - site->first_state;
            coupling->flux_count += site->flux_count;
            coupling->term_count += site->field_terms + site->exchange_terms;
        }
    }
    return coupling->state_count < INT32_MAX && coupling->term_count < INT32_MAX;
}

static CouplingTerm *write_terms(const Lowering *lowering, const FluxSum *sum,
                                 CouplingTerm *terms) {
    for (const EdgeTerm *term = sum->terms; term < sum->terms + sum->count; term++) {
        *terms++ = (CouplingTerm){(Real)term->weight,
                                  (uint32_t)state_of(lowering, term->edge, term->flux)};
    }
    return terms;
}

// Leaves the site no loss, and the m of its ε alone, which pictures show.
static DiagonalSite take_diagonal(const Lowering *lowering, size_t index) {
    const Site site = lowering->coupled.edges[index].site;
    const size_t at = part_element(lowering->part, site);
    Real *inverse = &lowering->inverse_material[site.slot][at],
         *conductance = lowering->conductance[site.slot];
    const DiagonalSite diagonal = {*inverse, conductance ? *inverse * conductance[at] : 0,
                                   lowering->painted_media[index]};
    const double least = LEAST_INVERSE * lowering->vacuum_inverse,
                 most = lowering->vacuum_inverse * wall_factor(lowering->geometry->grid, site);
    *inverse =
        (Real)fmax(fmin(*inverse / fmax(1 - diagonal.loss / 2.0, 0), fmax(most, *inverse)), least);
    if (conductance) {
        conductance[at] = 0;
    }
    return diagonal;
}

static void write_site(const Lowering *lowering, size_t index, Flux *fluxes, CouplingTerm *terms) {
    const Grid *grid = lowering->geometry->grid;
    const CoupledEdge *edge = &lowering->coupled.edges[index];
    const CoupledSite *site = &lowering->sites[index];
    // The change of D for one of the site's field.
    const double gain =
        wall_factor(grid, edge->site) /
        lowering->inverse_material[edge->site.slot][part_element(lowering->part, edge->site)];
    for (uint32_t k = 0; k < site->flux_count; k++) {
        Flux flux = flux_of(lowering, edge->site, edge->fluxes[k].mixture);
        flux.exchange = (Real)edge->fluxes[k].exchange * flux.drive;
        flux.drive = (Real)(flux.drive * gain * edge->fluxes[k].share);
        fluxes[site->first_flux + k] = flux;
    }
    EdgeEquations equations;
    coupled_equations(grid, &lowering->coupled, index, &equations);
    write_terms(lowering, &equations.exchange,
                write_terms(lowering, &equations.field, terms + site->first_term));
}

static bool write_coupling(const Lowering *lowering, Pool *pool, Media *media) {
    const size_t count = lowering->coupled.count;
#pragma omp parallel for
    for (size_t n = 0; n < count; n++) {
        count_terms(lowering, n);
    }
    Coupling *coupling = &lowering->problem->coupling;
    if (!place_sites(lowering, coupling)) {
        return false;
    }
    CoupledSite *sites = pool_allocate(pool, coupling->site_count, sizeof *sites);
    Flux *fluxes = pool_allocate(pool, coupling->flux_count, sizeof *fluxes);
    CouplingTerm *terms = pool_allocate(pool, coupling->term_count, sizeof *terms);
    DiagonalSite *diagonals = pool_allocate(pool, coupling->site_count, sizeof *diagonals);
    if (pool->failed) {
        return false;
    }
    media->diagonals = diagonals;
    coupling->sites = sites;
    coupling->fluxes = fluxes;
    coupling->terms = terms;
    for (size_t n = 0; n < count; n++) {
        if (lowering->sites[n].flux_count > 0) {
            *sites++ = lowering->sites[n];
            *diagonals++ = take_diagonal(lowering, n);
        }
    }
#pragma omp parallel for
    for (size_t n = 0; n < count; n++) {
        if (lowering->sites[n].flux_count > 0) {
            write_site(lowering, n, fluxes, terms);
        }
    }
    return true;
}

static bool remove_runs(Lowering *lowering, Pool *pool, Pool *scratch) {
    const size_t count = lowering->coupled.count;
    Site *sites = pool_allocate(scratch, count, sizeof *sites);
    lowering->painted_media = pool_allocate(scratch, count, sizeof *lowering->painted_media);
    for (size_t n = 0; sites && n < count; n++) {
        sites[n] = lowering->coupled.edges[n].site;
    }
    return !scratch->failed &&
           pole_runs_remove(sites, count, pool, lowering->problem, lowering->painted_media);
}

bool coupling_build(const CornerSearch *search, double absorber_index,
                    Real *const inverse_material[SLOTS_3D], Real *const conductance[SLOTS_3D],
                    Pool *pool, Media *media) {
    const Geometry *geometry = search->geometry;
    const Slot electric = grid_is_3d(geometry->grid) ? SLOT_EZ : SLOT_HX;
    Corners corners = {0};
    Pool scratch = {0};
    bool built = corners_find(search, &corners);
    if (built && corners.corners.count > 0) {
        Lowering lowering = {
            geometry,
            search->part,
            absorber_index,
            scaling_of(geometry->scenario, geometry->grid).vacuum_inverse[electric],
            inverse_material,
            conductance,
            &media->coefficients,
            .coupled = coupled_edges_create(geometry, search->part, &corners, &scratch)};
        lowering.sites = pool_allocate(&scratch, lowering.coupled.count, sizeof *lowering.sites);
        built = add_media(&lowering, pool, &scratch) && remove_runs(&lowering, pool, &scratch) &&
                write_coupling(&lowering, pool, media);
    }
    pool_free(&scratch);
    corners_free(&corners);
    return built;
}
