#include "parts/split_media.h"

#include "core/sort.h"
#include "grid/site.h"

typedef struct {
    Split split;
    CoefficientRows (*rows)[COEFFICIENT_KINDS][SLOTS_3D]; // by rank
} RowIndex;

// The parts' lists, one after another, in the stepped lattice's indices.
typedef struct {
    LIST(PoleRun) runs;
    LIST(Medium) media;
    LIST(Branch) branches;
    LIST(Pole) poles;
    LIST(SiteSummary) sites;
    LIST(Flux) fluxes;
    LIST(TermSummary) terms;
} MediaLists;

static Real find_coefficient(const void *context, Coefficient kind, Site site) {
    const RowIndex *index = context;
    int64_t cell[] = {site.i, site.j, site.k};
    const int rank = split_owner(&index->split, cell);
    const CoefficientRows *code = &index->rows[rank][kind][site.slot];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        cell[axis] -= index->split.owned[rank].from[axis];
    }
    return code->rows ? coefficient_rows_find(code, cell) : absent_coefficient(kind);
}

static void keep_rows(const MediaSummary *summary, CoefficientRows kept[][SLOTS_3D], Pool *pool) {
    for (int n = 0; n < COEFFICIENT_KINDS * SLOTS_3D; n++) {
        CoefficientRows code = summary->rows[n / SLOTS_3D][n % SLOTS_3D];
        code.rows = code.rows ? pool_copy(pool, code.rows, code.row_count, sizeof(RowRuns)) : NULL;
        code.runs = pool_copy(pool, code.runs, code.run_count, sizeof(ValueRun));
        kept[n / SLOTS_3D][n % SLOTS_3D] = code;
    }
}

static Site site_from(Site site, const int64_t origin[AXES_3D]) {
    return site_at(site.slot, (const int64_t[]){site.i + origin[AXIS_X], site.j + origin[AXIS_Y],
                                                site.k + origin[AXIS_Z]});
}

static uint32_t medium_after(const MediaLists *lists, uint32_t medium) {
    return medium == NO_POLES ? medium : medium + (uint32_t)lists->media.count;
}

// Call it before append_poles.
static bool append_sites(const MediaSummary *summary, const Box *owned, MediaLists *lists) {
    bool added = true;
    for (size_t k = 0; k < summary->site_count && added; k++) {
        SiteSummary site = summary->sites[k];
        site.site = site_from(site.site, owned->from);
        site.first_flux += (uint32_t)lists->fluxes.count;
        site.first_term += (uint32_t)lists->terms.count;
        site.diagonal.medium = medium_after(lists, site.diagonal.medium);
        added = LIST_PUSH(&lists->sites, site);
    }
    for (size_t k = 0; k < summary->flux_count && added; k++) {
        Flux flux = summary->fluxes[k];
        flux.medium = medium_after(lists, flux.medium);
        added = LIST_PUSH(&lists->fluxes, flux);
    }
    for (size_t k = 0; k < summary->term_count && added; k++) {
        TermSummary term = summary->terms[k];
        term.site = site_from(term.site, owned->from);
        added = LIST_PUSH(&lists->terms, term);
    }
    return added;
}

static bool append_poles(const Problem *own, const Box *cells, MediaLists *lists) {
    bool added = true;
    for (size_t k = 0; k < own->run_count && added; k++) {
        const PoleRun *run = &own->runs[k];
        added = LIST_PUSH(&lists->runs, (PoleRun){site_from(run->site, cells->from), run->length,
                                                  medium_after(lists, run->medium), 0});
    }
    for (size_t k = 0; k < own->medium_count && added; k++) {
        Medium medium = own->media[k];
        medium.first_branch += (uint32_t)lists->branches.count;
        medium.first_pole += (uint32_t)lists->poles.count;
        added = LIST_PUSH(&lists->media, medium);
    }
    for (size_t k = 0; k < own->branch_count && added; k++) {
        added = LIST_PUSH(&lists->branches, own->branches[k]);
    }
    for (size_t k = 0; k < own->pole_count && added; k++) {
        added = LIST_PUSH(&lists->poles, own->poles[k]);
    }
    return added;
}

// For items that start with a Site.
static int compare_sites(const void *first, const void *second) {
    return site_compare(*(const Site *)first, *(const Site *)second);
}

// Whether a cut has parted the two.
static bool was_one_run(const Problem *problem, const Split *split, const PoleRun *run,
                        const PoleRun *next, const int64_t origin[AXES_3D]) {
    const int64_t cell[] = {next->site.i - origin[AXIS_X], next->site.j - origin[AXIS_Y],
                            next->site.k - origin[AXIS_Z]};
    const Medium *a = &problem->media[run->medium], *b = &problem->media[next->medium];
    return site_compare(site_moved(run->site, AXIS_X, run->length), next->site) == 0 &&
           split->owned[split_owner(split, cell)].from[AXIS_X] == cell[AXIS_X] &&
           a->pole_count == b->pole_count &&
           memcmp((const void *)&problem->poles[a->first_pole], &problem->poles[b->first_pole],
                  a->pole_count * sizeof(Pole)) == 0;
}

static void publish_poles(MediaLists *lists, const Split *split, Media *media, Pool *pool) {
    Problem *problem = &media->coefficients;
    problem->media = pool_adopt(pool, lists->media.items);
    problem->branches = pool_adopt(pool, lists->branches.items);
    problem->poles = pool_adopt(pool, lists->poles.items);
    problem->medium_count = lists->media.count;
    problem->branch_count = lists->branches.count;
    problem->pole_count = lists->poles.count;
    PoleRun *runs = pool_adopt(pool, lists->runs.items);
    problem->runs = runs;
    const size_t count = pool->failed ? 0 : lists->runs.count;
    sort_in_parallel(runs, count, sizeof *runs, compare_sites);
    for (size_t k = 0; k < count; k++) {
        PoleRun *last = problem->run_count > 0 ? &runs[problem->run_count - 1] : NULL;
        if (last && was_one_run(problem, split, last, &runs[k], media->part.stored.from)) {
            last->length += runs[k].length;
        } else {
            runs[problem->run_count++] = runs[k];
        }
    }
}

static void publish_sites(MediaLists *lists, Media *media, Pool *pool) {
    const size_t count = lists->sites.count;
    CoupledSite *sites = pool_allocate(pool, count, sizeof *sites);
    DiagonalSite *diagonals = pool_allocate(pool, count, sizeof *diagonals);
    Coupling *coupling = &media->coefficients.coupling;
    *coupling = (Coupling){sites, pool_adopt(pool, lists->fluxes.items), NULL, count,
                           .flux_count = lists->fluxes.count};
    sort_in_parallel(lists->sites.items, count, sizeof(SiteSummary), compare_sites);
    for (size_t n = 0; n < count && !pool->failed; n++) {
        const SiteSummary *site = &lists->sites.items[n];
        sites[n] = (CoupledSite){site->site,          (uint32_t)coupling->state_count,
                                 site->first_flux,    site->flux_count,
                                 site->first_term,    site->field_terms,
                                 site->exchange_terms};
        diagonals[n] = site->diagonal;
        coupling->state_count += site->state_count;
    }
    media->diagonals = diagonals;
    LIST_FREE(&lists->sites);
}

static void publish_terms(MediaLists *lists, Problem *problem, Pool *pool) {
    Coupling *coupling = &problem->coupling;
    CouplingTerm *terms = pool_allocate(pool, lists->terms.count, sizeof *terms);
    coupling->terms = terms;
    coupling->term_count = pool->failed ? 0 : lists->terms.count;
#pragma omp parallel for if (coupling->term_count > 0)
    for (size_t n = 0; n < coupling->term_count; n++) {
        const TermSummary *term = &lists->terms.items[n];
        int64_t cell[AXES_3D];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            cell[axis] = lattice_wrap(&problem->lattice, axis, site_index(term->site, axis));
        }
        const Site site = site_at(term->site.slot, cell);
        const CoupledSite *found =
            bsearch(&site, coupling->sites, coupling->site_count, sizeof *found, compare_sites);
        terms[n] = found ? (CouplingTerm){term->weight, found->first_state + term->element}
                         : (CouplingTerm){0};
    }
    LIST_FREE(&lists->terms);
}

static void join_summaries(const Bundle *replies, const Split *split, Media *media,
                           ShapeFindings *findings, Pool *pool) {
    RowIndex index = {*split, pool_allocate(pool, (size_t)split->count, sizeof *index.rows)};
    MediaLists lists = {0};
    for (int rank = 0; rank < split->count && !pool->failed; rank++) {
        const MediaSummary *summary =
            bundle_unpack(replies[rank].bytes, sizeof *summary, media_summary_arrays);
        const Box in_grid = box_moved(split->owned[rank], 1, media->part.stored.from);
        keep_rows(summary, index.rows[rank], pool);
        pool->failed |= !append_sites(summary, &split->owned[rank], &lists) ||
                        !append_poles(&summary->poles, &in_grid, &lists);
        for (size_t k = 0; k < summary->shape_count; k++) {
            findings_add(&findings[k], &summary->findings[k]);
        }
        media->coefficients.loss_acts_on_poles = summary->poles.loss_acts_on_poles;
    }
    media->coefficients.lattice = split->lattice;
    media->index = (CoefficientIndex){find_coefficient, pool_copy(pool, &index, 1, sizeof index)};
    publish_poles(&lists, split, media, pool);
    publish_sites(&lists, media, pool);
    publish_terms(&lists, &media->coefficients, pool);
}

static bool solves_vector_modes(const Scenario *scenario) {
    bool any = false;
    for (size_t s = 0; s < scenario->source_count; s++) {
        any |= scenario->sources[s].kind == SOURCE_MODE;
    }
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        any |= scenario->monitors[m].kind == MONITOR_PORT ||
               scenario->monitors[m].kind == MONITOR_MODES;
    }
    return any && domain_axes(&scenario->domain) == AXES_3D;
}

static Bundle *write_orders(const Split *split, const Media *media, double absorber_index,
                            Pool *pool) {
    const Scenario *given = media->scenario;
    PaintOrder order = {{.domain = given->domain,
                         .run = given->run,
                         .materials = given->materials,
                         .shapes = given->shapes,
                         .elements = given->elements,
                         .element_count = given->element_count,
                         .material_count = given->material_count,
                         .shape_count = given->shape_count},
                        *media->grid,
                        media->band,
                        media->frequency,
                        absorber_index,
                        .halo = split->halo,
                        .wants_terms = solves_vector_modes(given)};
    Bundle *orders = pool_allocate(pool, (size_t)split->count, sizeof *orders);
    for (int rank = 0; orders && rank < split->count; rank++) {
        order.owned = split->owned[rank];
        orders[rank] = bundle_pack(&order, sizeof order, paint_order_arrays, pool);
    }
    return orders;
}

Status split_media_build(Parts *parts, const Split *split, Media *media, double absorber_index,
                         Pool *pool, Geometry *geometry, Report *report) {
    TRY(media_place_shapes(media, pool, geometry, report));
    media->geometry = geometry;
    Pool scratch = {0};
    ShapeFindings *findings =
        pool_allocate(&scratch, media->scenario->shape_count, sizeof *findings);
    Bundle *bundles = write_orders(split, media, absorber_index, &scratch);
    Status status = scratch.failed ? report_out_of_memory(report)
                                   : parts_paint(parts, bundles, &scratch, report);
    if (status == STATUS_OK) {
        join_summaries(bundles, split, media, findings, pool);
        media_review(media, geometry, findings, report);
        status = pool->failed ? report_out_of_memory(report) : STATUS_OK;
    }
    pool_free(&scratch);
    if (status == STATUS_OK && media->coefficients.coupling.state_count >= UINT32_MAX) {
        return report_error(
            report, section_origin(&media->scenario->domain.section, "smoothing"),
            "the curved faces cut %zu edges of the grid, which are too many to number; "
            "use 'smoothing = diagonal', or a larger 'cell'",
            media->coefficients.coupling.site_count);
    }
    return status;
}
