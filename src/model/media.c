#include "model/media.h"

#include "model/conductors.h"
#include "model/cut_cubes.h"
#include "model/material.h"
#include "model/paint.h"
#include "model/pole_runs.h"
#include "model/shape_warnings.h"
#include "model/sides.h"

// Which arrays a scenario needs.
typedef struct {
    bool gain[VOLUME_SLOTS], keep[VOLUME_SLOTS];
    bool conformal; // whether conductors cut cells
} Needs;

typedef struct {
    const Scenery *scenery;
    Scaling scaling;
    Slot slot; // the one being painted
    Real *gain[VOLUME_SLOTS], *keep[VOLUME_SLOTS];
    Real *closed[VOLUME_SLOTS]; // NULL unless conductors cut cells
    PoleBlocks *bands;
    size_t band_count;
    bool *shape_seen;
} Canvas;

static Needs needs_of(const Scenario *scenario, const Grid *grid, double main_frequency) {
    const Scaling scaling = scaling_of(scenario, grid);
    const double mu = scaling.gain_scale[slot_is_electric(grid, SLOT_Z) ? SLOT_X : SLOT_Z];
    bool lossy = false, magnetic = false, conductors = false;
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        const bool conductor = material_is_conductor(scenario, k, main_frequency, grid->cell);
        conductors |= conductor;
        lossy |= !conductor && material->conductivity > 0 && material->response_count == 0;
        magnetic |= !conductor && material->mu != mu;
    }
    const bool absorber = sides_include(grid, BOUNDARY_ABSORBER);
    Needs needs = {.conformal = conductors && scenario->domain.smoothing};
    for (Slot slot = SLOT_X; slot < lattice_slots(&grid->lattice); slot++) {
        const bool electric = slot_is_electric(grid, slot);
        needs.keep[slot] = absorber || (electric && lossy);
        needs.gain[slot] = electric || magnetic || absorber || needs.conformal ||
                           sides_include(grid, BOUNDARY_PMC);
    }
    return needs;
}

static void fill_box(Real *array, const Lattice *lattice, const Box *sites, Real value) {
    for (int64_t k = sites->from[AXIS_Z]; k < sites->to[AXIS_Z] && array; k++) {
        for (int64_t j = sites->from[AXIS_Y]; j < sites->to[AXIS_Y]; j++) {
            Real *row = array + lattice_element(lattice, 0, j, k);
#pragma omp simd
            for (int64_t i = sites->from[AXIS_X]; i < sites->to[AXIS_X]; i++) {
                row[i] = value;
            }
        }
    }
}

static Coefficients coefficients_of(const Canvas *canvas, const Mixture *mixture) {
    const Grid *grid = canvas->scenery->grid;
    const Material *materials = canvas->scenery->scenario->materials;
    const bool electric = slot_is_electric(grid, canvas->slot);
    if (electric ? mixture->closed == 1 : mixture->count == 0) {
        return (Coefficients){.gain = electric ? 0 : 1, .keep = 1};
    }
    Coefficients result = electric ? mixing_electric(materials, mixture, grid->dt)
                                   : mixing_magnetic(materials, mixture);
    result.gain *= canvas->scaling.gain_scale[canvas->slot];
    return result;
}

static bool brush(void *context, const Box *sites, const Mixture *mixture) {
    const Canvas *canvas = context;
    const Slot slot = canvas->slot;
    const Lattice *lattice = &canvas->scenery->grid->lattice;
    const Coefficients coefficients = coefficients_of(canvas, mixture);
    fill_box(canvas->gain[slot], lattice, sites, (Real)coefficients.gain);
    fill_box(canvas->keep[slot], lattice, sites, (Real)coefficients.keep);
    if (mixture->closed > 0) {
        fill_box(canvas->closed[slot], lattice, sites, mixture->closed);
    }
    if (!coefficients.has_poles) {
        return true;
    }
    PoleBlock block = {slot, *sites, *mixture};
    block.mixture.closed = 0;
    PoleBlocks *band = &canvas->bands[band_of(lattice, sites->from[AXIS_Y], sites->from[AXIS_Z])];
    return LIST_PUSH(band, block);
}

static bool allocate(Canvas *canvas, const Needs *needs, Pool *pool, Pool *scratch) {
    const Scenery *scenery = canvas->scenery;
    const Lattice *lattice = &scenery->grid->lattice;
    const size_t length = (size_t)lattice_length(lattice);
    for (Slot slot = SLOT_X; slot < lattice_slots(lattice); slot++) {
        canvas->gain[slot] = needs->gain[slot] ? pool_allocate(pool, length, sizeof(Real)) : NULL;
        canvas->keep[slot] = needs->keep[slot] ? pool_allocate(pool, length, sizeof(Real)) : NULL;
        canvas->closed[slot] =
            needs->conformal ? pool_allocate(scratch, length, sizeof(Real)) : NULL;
    }
    const size_t bands = band_count(lattice);
    canvas->bands = pool_allocate(scratch, bands, sizeof(PoleBlocks));
    canvas->band_count = canvas->bands ? bands : 0;
    canvas->shape_seen = pool_allocate(scratch, scenery->scenario->shape_count, sizeof(bool));
    return !pool->failed && !scratch->failed;
}

static bool paint(Canvas *canvas, Problem *problem) {
    const Scenery *scenery = canvas->scenery;
    const Lattice *lattice = &scenery->grid->lattice;
    const Box padding = {{lattice->count[AXIS_X], 0},
                         {lattice->pitch, lattice->count[AXIS_Y], lattice_planes(lattice)}};
    for (Slot slot = SLOT_X; slot < lattice_slots(lattice); slot++) {
        canvas->slot = slot;
        if (canvas->gain[slot] && !paint_slot(scenery, slot, brush, canvas, canvas->shape_seen)) {
            return false;
        }
        fill_box(canvas->keep[slot], lattice, &padding, 1);
        sides_apply(scenery->scenario, scenery->grid, slot, canvas->gain[slot], canvas->keep[slot]);
        problem->gain[slot] = canvas->gain[slot];
        problem->keep[slot] = canvas->keep[slot];
    }
    if (canvas->closed[SLOT_Z] && lattice_is_volume(lattice)) {
        return cut_cubes_apply(lattice, canvas->closed, canvas->gain);
    }
    if (canvas->closed[SLOT_Z]) {
        conductors_apply(scenery->grid, canvas->closed, canvas->gain);
    }
    return true;
}

static Status build(const Scenery *scenery, const Needs *needs, Pool *pool, Problem *problem,
                    Report *report) {
    Pool scratch = {0};
    Canvas canvas = {scenery, .scaling = scaling_of(scenery->scenario, scenery->grid)};
    const bool built = allocate(&canvas, needs, pool, &scratch) && paint(&canvas, problem) &&
                       pole_runs_build(scenery, canvas.bands, canvas.band_count, pool, problem);
    if (built) {
        shape_warnings(scenery, canvas.shape_seen, report);
    }
    for (size_t k = 0; k < canvas.band_count; k++) {
        LIST_FREE(&canvas.bands[k]);
    }
    pool_free(&scratch);
    return built ? STATUS_OK : report_out_of_memory(report);
}

Status media_build(const Scenario *scenario, const Grid *grid, double main_frequency, Pool *pool,
                   Problem *problem, Report *report) {
    const Needs needs = needs_of(scenario, grid, main_frequency);
    Scenery scenery;
    Status status = scenery_build(scenario, grid, main_frequency, &scenery, report);
    if (status == STATUS_OK) {
        status = build(&scenery, &needs, pool, problem, report);
    }
    scenery_free(&scenery);
    return status;
}

static double poles_of(const Material *material) {
    const size_t responses = material->response_count;
    return (double)(responses + (responses > 0 && material->conductivity > 0));
}

// The cells in the upright boxes around a shape's copies.
static double cells_under(const Shape *shape, const Grid *grid) {
    Outline outline = {0};
    const bool traced = outline_of_shape(shape, grid->cell, &outline);
    Patch patch = {&outline, .count = outline.count};
    patch_measure(&patch);
    patch.bounds.to[AXIS_Z] = shape->size[AXIS_Z];
    double cells = 1;
    for (Axis axis = AXIS_X; axis < lattice_axes(&grid->lattice); axis++) {
        const double extent = traced ? bounds_extent(&patch.bounds, axis) / grid->cell : INFINITY;
        const double layers = (double)(grid->layer[axis][SIDE_LOW] + grid->layer[axis][SIDE_HIGH]);
        cells *= fmin((extent + 2) * fmax((double)shape->repeat[axis], 1) + layers,
                      (double)grid->lattice.count[axis]);
    }
    LIST_FREE(&outline);
    return cells;
}

MediaBytes media_bytes(const Scenario *scenario, const Grid *grid, double main_frequency) {
    const Needs needs = needs_of(scenario, grid, main_frequency);
    const double cells = (double)grid->lattice.pitch * (double)grid->lattice.count[AXIS_Y] *
                         (double)lattice_planes(&grid->lattice);
    double most = poles_of(&scenario->materials[scenario->domain.background]), poles = most * cells;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *shape = &scenario->shapes[k];
        const double count = poles_of(&scenario->materials[shape->material]);
        poles += count > 0 ? count * cells_under(shape, grid) : 0;
        most = fmax(most, count);
    }
    MediaBytes bytes = {0};
    for (Slot slot = SLOT_X; slot < lattice_slots(&grid->lattice); slot++) {
        bytes.coefficients += (needs.gain[slot] + needs.keep[slot]) * cells * sizeof(Real);
        if (slot_is_electric(grid, slot)) {
            bytes.pole_state += fmin(poles, most * cells) * 2 * sizeof(Real);
        }
    }
    return bytes;
}
