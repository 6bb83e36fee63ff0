#include "parts/crop.h"

#include "core/coupled_sites.h"
#include "grid/site.h"

// Cells of a row that follow each other in the source too.
typedef struct {
    Site source, local; // the first
    int32_t length;
} RowPiece;

typedef void RowVisit(void *context, const RowPiece *piece);

static int64_t source_index(const Crop *crop, Axis axis, int64_t index) {
    return crop->bloch && crop->bloch->period[axis] > 0
               ? bloch_index(crop->bloch, axis, index).index
               : lattice_wrap(&crop->source->lattice, axis, index);
}

// The cells from one on that its row has in the same copy.
static int64_t rest_of_row(const Crop *crop, int64_t i) {
    const int64_t rest = crop->cells.to[AXIS_X] - i;
    if (!crop->bloch || crop->bloch->period[AXIS_X] == 0) {
        return rest;
    }
    const int64_t stride = bloch_stride(crop->bloch, AXIS_X);
    return index_min(rest, stride - (i + crop->bloch->ghosts) % stride);
}

// In the order of site_compare.
static void visit_rows(const Crop *crop, Slot slot, RowVisit *visit, void *context) {
    const Lattice *lattice = &crop->source->lattice;
    const Box *cells = &crop->cells;
    for (int64_t at = 0; at < box_site_count(cells);) {
        const Site site = site_in_box(cells, slot, at);
        int64_t source[AXES_3D] = {0}, local[AXES_3D] = {0};
        for (Axis axis = AXIS_X; axis < lattice_axes(lattice); axis++) {
            source[axis] = source_index(crop, axis, site_index(site, axis));
            local[axis] = site_index(site, axis) - cells->from[axis];
        }
        const int64_t length =
            index_min(rest_of_row(crop, site.i), lattice->count[AXIS_X] - source[AXIS_X]);
        visit(context, &(RowPiece){site_at(slot, source), site_at(slot, local), (int32_t)length});
        at += length;
    }
}

static void visit_all_rows(const Crop *crop, RowVisit *visit, void *context) {
    for (Slot slot = SLOT_HX; slot < lattice_slots(&crop->source->lattice); slot++) {
        visit_rows(crop, slot, visit, context);
    }
}

typedef struct {
    const Lattice *from_lattice, *to_lattice;
    const Real *from;
    Real *to;
} ArrayCopy;

static void copy_row(void *context, const RowPiece *piece) {
    const ArrayCopy *copy = context;
    const Site from = piece->source, to = piece->local;
    memcpy(copy->to + lattice_element(copy->to_lattice, to.i, to.j, to.k),
           copy->from + lattice_element(copy->from_lattice, from.i, from.j, from.k),
           (size_t)piece->length * sizeof(Real));
}

static const Real *crop_array(const Crop *crop, const Real *array, const Lattice *lattice,
                              Pool *pool) {
    Real *result =
        array ? pool_allocate(pool, (size_t)lattice_length(lattice), sizeof(Real)) : NULL;
    if (result) {
        visit_rows(crop, SLOT_HX, copy_row,
                   &(ArrayCopy){&crop->source->lattice, lattice, array, result});
    }
    return result;
}

void crop_coefficients(const Crop *crop, Pool *pool, Problem *result) {
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        result->inverse_material[slot] =
            crop_array(crop, crop->source->inverse_material[slot], &result->lattice, pool);
        result->conductance[slot] =
            crop_array(crop, crop->source->conductance[slot], &result->lattice, pool);
    }
}

// How many of some sorted items, each of which starts with a Site, lie before a site.
static size_t count_before(const void *items, size_t count, size_t size, Site site) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        const bool before =
            site_compare(*(const Site *)((const char *)items + middle * size), site) < 0;
        low = before ? middle + 1 : low;
        high = before ? high : middle;
    }
    return low;
}

typedef struct {
    const Problem *source;
    LIST(PoleRun) runs;
    size_t state_count;
    bool failed;
} RunCrop;

static void add_runs(void *context, const RowPiece *piece) {
    RunCrop *crop = context;
    const Problem *source = crop->source;
    const Site first = piece->source, end = site_moved(first, AXIS_X, piece->length);
    const size_t before = count_before(source->runs, source->run_count, sizeof(PoleRun), first);
    for (size_t k = before - (before > 0);
         k < source->run_count && site_compare(source->runs[k].site, end) < 0; k++) {
        const PoleRun *run = &source->runs[k];
        if (site_compare(site_moved(run->site, AXIS_X, run->length), first) > 0) {
            const int64_t from = index_max(run->site.i, first.i);
            const int64_t length = index_min(run->site.i + run->length, end.i) - from;
            const PoleRun own = {site_moved(piece->local, AXIS_X, from - first.i), (int32_t)length,
                                 run->medium, crop->state_count};
            crop->state_count += 2 * (size_t)length * source->media[run->medium].pole_count;
            crop->failed |= !LIST_PUSH(&crop->runs, own);
        }
    }
}

void crop_poles(const Crop *crop, Pool *pool, Problem *result) {
    const Problem *source = crop->source;
    RunCrop runs = {.source = source};
    if (source->run_count > 0) {
        visit_all_rows(crop, add_runs, &runs);
    }
    pool->failed |= runs.failed;
    result->runs = pool_adopt(pool, runs.runs.items);
    result->run_count = runs.runs.count;
    result->pole_state_count = runs.state_count;
    result->medium_count = source->medium_count;
    result->branch_count = source->branch_count;
    result->pole_count = source->pole_count;
    result->media = pool_copy(pool, source->media, source->medium_count, sizeof(Medium));
    result->branches = pool_copy(pool, source->branches, source->branch_count, sizeof(Branch));
    result->poles = pool_copy(pool, source->poles, source->pole_count, sizeof(Pole));
    result->loss_acts_on_poles = source->loss_acts_on_poles;
}

typedef struct {
    const Coupling *source;
    LIST(CroppedSite) sites;
    bool failed;
} SiteCrop;

static void add_sites(void *context, const RowPiece *piece) {
    SiteCrop *crop = context;
    const CoupledSite *sites = crop->source->sites;
    const size_t count = crop->source->site_count;
    const Site first = piece->source, end = site_moved(first, AXIS_X, piece->length);
    for (size_t k = count_before(sites, count, sizeof *sites, first);
         k < count && site_compare(sites[k].site, end) < 0; k++) {
        const CroppedSite site = {site_moved(piece->local, AXIS_X, sites[k].site.i - first.i), k};
        crop->failed |= !LIST_PUSH(&crop->sites, site);
    }
}

const CroppedSite *crop_coupled_sites(const Crop *crop, size_t *count, Pool *pool) {
    SiteCrop sites = {.source = &crop->source->coupling};
    if (sites.source->site_count > 0) {
        visit_all_rows(crop, add_sites, &sites);
    }
    pool->failed |= sites.failed;
    const CroppedSite *list = pool_adopt(pool, sites.sites.items);
    *count = list ? sites.sites.count : 0;
    return list;
}

typedef struct {
    const Problem *source;
    const Lattice *lattice; // of the result
    const CroppedSite *cropped;
    CoupledSite *sites;
    size_t count;
    const uint32_t *site_of_state; // in the source
} CouplingCrop;

// Where the neighbour of a site lies in the result.
static Site place_of_neighbour(const CouplingCrop *crop, const CroppedSite *own, Site neighbour) {
    const Site from = crop->source->coupling.sites[own->source].site;
    int64_t place[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < lattice_axes(crop->lattice); axis++) {
        const int64_t index = site_index(own->site, axis) +
                              cells_to_neighbour(&crop->source->lattice, axis, from, neighbour);
        place[axis] = lattice_wrap(crop->lattice, axis, index);
    }
    return site_at(neighbour.slot, place);
}

// Returns how many of the terms have their site in the result.
static uint32_t crop_terms(const CouplingCrop *crop, size_t site, const CouplingTerm *given,
                           uint32_t count, CouplingTerm *terms) {
    uint32_t kept = 0;
    for (const CouplingTerm *term = given; term < given + count; term++) {
        const size_t number = crop->site_of_state[term->state];
        const CoupledSite *other = &crop->source->coupling.sites[number];
        const Site place = place_of_neighbour(crop, &crop->cropped[site], other->site);
        const size_t found = count_before(crop->cropped, crop->count, sizeof(CroppedSite), place);
        if (found < crop->count && site_compare(crop->cropped[found].site, place) == 0 &&
            crop->cropped[found].source == number) {
            terms[kept++] = (CouplingTerm){term->weight, term->state - other->first_state +
                                                             crop->sites[found].first_state};
        }
    }
    return kept;
}

// Each site gets room for all the terms that it had.
static void place_sites(const CouplingCrop *crop, Coupling *coupling) {
    const Coupling *source = &crop->source->coupling;
    for (size_t n = 0; n < crop->count; n++) {
        CoupledSite *site = &crop->sites[n];
        *site = source->sites[crop->cropped[n].source];
        site->site = crop->cropped[n].site;
        site->first_state = (uint32_t)coupling->state_count;
        site->first_flux = (uint32_t)coupling->flux_count;
        site->first_term = (uint32_t)coupling->term_count;
        coupling->state_count += coupled_state_count(source, crop->cropped[n].source);
        coupling->flux_count += site->flux_count;
        coupling->term_count += site->field_terms + site->exchange_terms;
    }
}

static void fill_site(const CouplingCrop *crop, size_t n, Flux *fluxes, CouplingTerm *terms) {
    const Coupling *source = &crop->source->coupling;
    const CoupledSite *given = &source->sites[crop->cropped[n].source];
    CoupledSite *site = &crop->sites[n];
    memcpy(fluxes + site->first_flux, source->fluxes + given->first_flux,
           site->flux_count * sizeof *fluxes);
    const CouplingTerm *given_terms = source->terms + given->first_term;
    terms += site->first_term;
    site->field_terms = crop_terms(crop, n, given_terms, given->field_terms, terms);
    site->exchange_terms = crop_terms(crop, n, given_terms + given->field_terms,
                                      given->exchange_terms, terms + site->field_terms);
}

void crop_coupling(const Crop *crop, Pool *pool, Problem *result) {
    Pool scratch = {0};
    CouplingCrop own = {crop->source, &result->lattice,
                        .site_of_state = coupled_sites_by_state(&crop->source->coupling, &scratch)};
    own.cropped = crop_coupled_sites(crop, &own.count, &scratch);
    own.sites = pool_allocate(pool, own.count, sizeof(CoupledSite));
    Coupling *coupling = &result->coupling;
    *coupling = (Coupling){own.sites, .site_count = own.count};
    if (own.sites) {
        place_sites(&own, coupling);
    }
    Flux *fluxes = pool_allocate(pool, coupling->flux_count, sizeof *fluxes);
    CouplingTerm *terms = pool_allocate(pool, coupling->term_count, sizeof *terms);
    pool->failed |= scratch.failed;
#pragma omp parallel for
    for (size_t n = 0; n < (pool->failed ? 0 : own.count); n++) {
        fill_site(&own, n, fluxes, terms);
    }
    coupling->fluxes = fluxes;
    coupling->terms = terms;
    pool_free(&scratch);
}
