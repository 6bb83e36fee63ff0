#include "parts/window_painting.h"

#include "core/coupled_sites.h"
#include "grid/site.h"
#include "media/storage.h"
#include "parts/crop.h"

static void grid_arrays(BundleWalk *walk, const Grid *grid) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        BUNDLE_ARRAY(walk, grid->lines[axis], grid_domain_cells(grid, axis) + 1);
    }
}

void paint_order_arrays(BundleWalk *walk, const void *root) {
    const PaintOrder *order = root;
    const Scenario *scenario = &order->scenario;
    BUNDLE_ARRAY(walk, scenario->materials, scenario->material_count);
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        BUNDLE_ARRAY(walk, material->responses, material->response_count);
    }
    BUNDLE_ARRAY(walk, scenario->shapes, scenario->shape_count);
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *shape = &scenario->shapes[k];
        BUNDLE_ARRAY(walk, shape->points.values, shape->points.count);
        BUNDLE_ARRAY(walk, shape->layout.ends, shape->layout.loop_count);
        BUNDLE_ARRAY(walk, shape->bitmap.fill, shape->bitmap.width * shape->bitmap.height);
        BUNDLE_ARRAY(walk, shape->design.densities, design_pixels(&shape->design));
        BUNDLE_ARRAY(walk, shape->design.filtered, design_pixels(&shape->design));
        const Mesh *mesh = &shape->polyhedron.mesh;
        BUNDLE_ARRAY(walk, mesh->vertices, mesh->vertex_count);
        BUNDLE_ARRAY(walk, mesh->triangles, mesh->triangle_count);
        BUNDLE_ARRAY(walk, mesh->nodes, mesh->node_count);
        const int64_t *count = shape->voxels.count;
        BUNDLE_ARRAY(walk, shape->voxels.labels,
                     shape->voxels.place > 0 ? 0 : count[AXIS_X] * count[AXIS_Y] * count[AXIS_Z]);
    }
    BUNDLE_ARRAY(walk, scenario->elements, scenario->element_count);
    grid_arrays(walk, &order->grid);
    BUNDLE_ARRAY(walk, order->grid.corrected, 1);
    if (order->grid.corrected) {
        grid_arrays(walk, order->grid.corrected);
    }
}

void media_summary_arrays(BundleWalk *walk, const void *root) {
    const MediaSummary *summary = root;
    for (int n = 0; n < COEFFICIENT_KINDS * SLOTS_3D; n++) {
        const CoefficientRows *code = &summary->rows[n / SLOTS_3D][n % SLOTS_3D];
        BUNDLE_ARRAY(walk, code->rows, code->row_count);
        BUNDLE_ARRAY(walk, code->runs, code->run_count);
    }
    const Problem *poles = &summary->poles;
    BUNDLE_ARRAY(walk, poles->runs, poles->run_count);
    BUNDLE_ARRAY(walk, poles->media, poles->medium_count);
    BUNDLE_ARRAY(walk, poles->branches, poles->branch_count);
    BUNDLE_ARRAY(walk, poles->poles, poles->pole_count);
    BUNDLE_ARRAY(walk, summary->sites, summary->site_count);
    BUNDLE_ARRAY(walk, summary->fluxes, summary->flux_count);
    BUNDLE_ARRAY(walk, summary->terms, summary->term_count);
    BUNDLE_ARRAY(walk, summary->findings, summary->shape_count);
}

// The shapes of one section of voxels share the array that came with the first.
static void share_voxels(Scenario *scenario) {
    for (size_t k = 0; k < scenario->shape_count; k++) {
        Voxels *voxels = &scenario->shapes[k].voxels;
        voxels->labels = scenario->shapes[k - voxels->place].voxels.labels;
    }
}

// They point into the leader's memory, and only its messages need them.
static void forget_sections(Scenario *scenario) {
    scenario->domain.section = scenario->run.section = (Section){.name = ""};
    for (size_t k = 0; k < scenario->material_count; k++) {
        scenario->materials[k].section = scenario->domain.section;
        scenario->materials[k].crystal = NULL;
    }
    for (size_t k = 0; k < scenario->shape_count; k++) {
        scenario->shapes[k].section = scenario->domain.section;
        scenario->shapes[k].layout.missing_cell = NULL;
    }
}

typedef LIST(TermSummary) TermSummaries;

static bool summarise_terms(const Problem *window, const CoupledSite *given, SiteSummary *site,
                            TermSummaries *terms) {
    site->first_term = (uint32_t)terms->count;
    site->field_terms = given->field_terms;
    site->exchange_terms = given->exchange_terms;
    bool added = true;
    for (uint32_t k = 0; k < given->field_terms + given->exchange_terms && added; k++) {
        const CouplingTerm term = window->coupling.terms[given->first_term + k];
        const CoupledSite *other = coupled_site_of_state(&window->coupling, term.state);
        Site place = site->site;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            place = site_moved(
                place, axis, cells_to_neighbour(&window->lattice, axis, given->site, other->site));
        }
        place.slot = other->site.slot;
        added =
            LIST_PUSH(terms, (TermSummary){place, term.state - other->first_state, term.weight});
    }
    return added;
}

static void summarise_sites(const Crop *owned, const DiagonalSite *diagonals, bool with_terms,
                            Pool *pool, MediaSummary *summary) {
    const Coupling *coupling = &owned->source->coupling;
    const CroppedSite *cropped = crop_coupled_sites(owned, &summary->site_count, pool);
    SiteSummary *sites = pool_allocate(pool, summary->site_count, sizeof *sites);
    LIST(Flux) fluxes = {0};
    TermSummaries terms = {0};
    for (size_t n = 0; sites && n < summary->site_count; n++) {
        const CoupledSite *given = &coupling->sites[cropped[n].source];
        sites[n] = (SiteSummary){cropped[n].site, coupled_state_count(coupling, cropped[n].source),
                                 (uint32_t)fluxes.count, given->flux_count,
                                 .diagonal = diagonals[cropped[n].source]};
        pool->failed |= with_terms && !summarise_terms(owned->source, given, &sites[n], &terms);
        for (uint32_t k = 0; k < given->flux_count; k++) {
            pool->failed |= !LIST_PUSH(&fluxes, coupling->fluxes[given->first_flux + k]);
        }
    }
    summary->sites = sites;
    summary->fluxes = pool_adopt(pool, fluxes.items);
    summary->flux_count = fluxes.count;
    summary->terms = pool_adopt(pool, terms.items);
    summary->term_count = terms.count;
}

static Bundle summarise(const Media *media, const Problem *window, const ShapeFindings *findings,
                        bool with_terms, Pool *reply_pool) {
    Pool pool = {0};
    const Crop owned = {window, .cells = box_moved(media->part.owned, -1, media->part.stored.from)};
    MediaSummary summary = {.findings = findings, .shape_count = media->scenario->shape_count};
    for (int n = 0; n < COEFFICIENT_KINDS * SLOTS_3D; n++) {
        const Real *array = media_array(window, (Coefficient)(n / SLOTS_3D), (Slot)(n % SLOTS_3D));
        summary.rows[n / SLOTS_3D][n % SLOTS_3D] =
            coefficient_rows_encode(&window->lattice, array, &owned.cells, &pool);
    }
    crop_poles(&owned, &pool, &summary.poles);
    summarise_sites(&owned, media->diagonals, with_terms, &pool, &summary);
    const Bundle reply =
        pool.failed ? (Bundle){0}
                    : bundle_pack(&summary, sizeof summary, media_summary_arrays, reply_pool);
    pool_free(&pool);
    return reply;
}

// Its runs then count from the window's first cell, as all else does.
static void take_problem(const Media *media, const Box *stepped, PaintedWindow *window) {
    const int64_t *corner = media->part.stored.from;
    window->problem = media->coefficients;
    PoleRun *runs = (PoleRun *)window->problem.runs;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        window->origin[axis] = corner[axis] - stepped->from[axis];
        for (size_t k = 0; k < window->problem.run_count; k++) {
            runs[k].site = site_moved(runs[k].site, axis, -corner[axis]);
        }
    }
}

Bundle paint_window(Team *team, void *input, PaintedWindow *window, Pool *reply_pool) {
    PaintOrder *order = bundle_unpack(input, sizeof *order, paint_order_arrays);
    forget_sections(&order->scenario);
    share_voxels(&order->scenario);
    const Box stepped = part_of_stepped(&order->grid).stored;
    const int64_t margin =
        order->halo + media_margin(&order->scenario, &order->grid, order->frequency);
    Geometry geometry = {0};
    Media media = {&order->scenario,
                   &order->grid,
                   part_of_window(&order->grid, box_moved(order->owned, 1, stepped.from), margin),
                   order->band,
                   order->frequency,
                   .geometry = &geometry};
    Pool *pool = &window->pool;
    ShapeFindings *findings = pool_allocate(pool, order->scenario.shape_count, sizeof *findings);
    Report ignored = {0}; // the leader has placed the same shapes, so only memory can run out
    Bundle reply = {0};
    if (findings && media_place_shapes(&media, pool, &geometry, &ignored) == STATUS_OK &&
        media_paint(&media, order->absorber_index, team, findings, pool)) {
        take_problem(&media, &stepped, window);
        reply = summarise(&media, &window->problem, findings, order->wants_terms, reply_pool);
    }
    report_free(&ignored);
    geometry_free(&geometry);
    return reply;
}
