#include "media/media.h"

#include "grid/site.h"
#include "media/absorber.h"
#include "media/conductors.h"
#include "media/cut_cubes.h"
#include "media/material.h"
#include "media/paint.h"
#include "media/pole_runs.h"
#include "media/shape_warnings.h"
#include "media/thin_walls.h"

// A loss whose keep would be rounded by more than this share of it is dithered.
static const double LOSS_TOLERANCE = 0.002;

// Which arrays a scenario needs.
typedef struct {
    bool inverse_material[SLOTS_3D], loss_factor[SLOTS_3D];
    bool conformal; // whether conductors cut cells
} Needs;

// The edges that thin_walls.h closes around each of these faces. If the slot is electric, they are
// the sites themselves.
typedef struct {
    Slot slot;
    Box sites;
    unsigned edges;
    size_t shape;
} Seal;

typedef LIST(Seal) Seals;

typedef struct {
    const Scenery *scenery;
    double absorber_index;
    bool has_thin_walls;
    Scaling scaling;
    Slot slot; // the one being painted
    Real *inverse_material[SLOTS_3D], *loss_factor[SLOTS_3D];
    Real *closed[SLOTS_3D]; // NULL unless conductors cut cells
    PoleBlocks *bands;
    Seals *seals; // one a band
    size_t band_count;
    ShapeFindings *findings;
} Canvas;

static Needs needs_of(const Scenario *scenario, const Grid *grid, double main_frequency) {
    const Scaling scaling = scaling_of(scenario, grid);
    const double mu = scaling.vacuum_inverse[slot_is_electric(grid, SLOT_EZ) ? SLOT_HX : SLOT_EZ];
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
    for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
        const bool electric = slot_is_electric(grid, slot);
        needs.loss_factor[slot] = absorber || (electric && lossy);
        needs.inverse_material[slot] = electric || magnetic || absorber || needs.conformal ||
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
        return (Coefficients){.inverse_material = electric ? 0 : 1, .loss_factor = 1};
    }
    Coefficients result = electric ? mixing_electric(materials, mixture, grid->dt)
                                   : mixing_magnetic(materials, mixture);
    result.inverse_material *= canvas->scaling.vacuum_inverse[canvas->slot];
    return result;
}

// A weak loss lies between two numbers that a keep can be. Each site takes one of them, in a
// low-discrepancy pattern (Roberts 2018) whose mean is right over any few cells.
static void fill_loss_factor(Real *array, const Lattice *lattice, const Box *sites,
                             double loss_factor) {
    static const double strides[AXES_3D] = {0.8191725133961645, 0.6710436067037893,
                                            0.5497004779019703};
    const double spacing = REAL_EPSILON / 2, below = floor(loss_factor / spacing) * spacing;
    if (!array || fabs((Real)loss_factor - loss_factor) <= LOSS_TOLERANCE * (1 - loss_factor)) {
        fill_box(array, lattice, sites, (Real)loss_factor);
        return;
    }
    for (int64_t n = 0; n < box_area(sites) * box_extent(sites, AXIS_Z); n++) {
        const Site site = site_in_box(sites, SLOT_EZ, n);
        const double place =
            site.i * strides[AXIS_X] + site.j * strides[AXIS_Y] + site.k * strides[AXIS_Z];
        const bool above = place - floor(place) < (loss_factor - below) / spacing;
        array[site_element(lattice, site)] = (Real)(below + above * spacing);
    }
}

static bool holds_conductor(const Scenery *scenery, const Stack *stack) {
    bool holds = scenery->conductor[scenery_material(scenery, stack->ground)];
    for (size_t k = 0; k < stack->count; k++) {
        holds |= scenery->conductor[scenery_material(scenery, stack->patches[k].shape)];
    }
    return holds;
}

static bool find_seal(const Canvas *canvas, const PaintedBlock *block, Seals *seals) {
    const Scenery *scenery = canvas->scenery;
    if (block->stack->count == 0 || !holds_conductor(scenery, block->stack)) {
        return true;
    }
    Seal seal = {canvas->slot, block->sites,
                 .shape = blamed_shape(scenery, block->stack, scenery->conductor)};
    const Site first = site_at(seal.slot, seal.sites.from);
    bool had_memory = true;
    if (!slot_is_electric(scenery->grid, seal.slot)) {
        findings_count(&canvas->findings[seal.shape].cut);
        had_memory = thin_walls_find(scenery, block->stack, first, &seal.edges);
    } else if (scenery->grid->polarization != POLARIZATION_TM && block->mixture.closed > 0 &&
               block->mixture.closed < 1) {
        bool closed;
        had_memory = thin_walls_check_edge(scenery, block->stack, first, &closed);
        seal.edges = closed;
    }
    return had_memory && (seal.edges == 0 || LIST_PUSH(seals, seal));
}

static void apply_seal(const Canvas *canvas, const Seal *seal) {
    const Grid *grid = canvas->scenery->grid;
    bool changed = false;
    for (int64_t k = 0; k < FACE_EDGES * box_area(&seal->sites) * box_extent(&seal->sites, AXIS_Z);
         k++) {
        const int n = (int)(k % FACE_EDGES);
        if (!(seal->edges >> n & 1)) {
            continue;
        }
        const Site site = site_in_box(&seal->sites, seal->slot, k / FACE_EDGES);
        Site edge = slot_is_electric(grid, site.slot) ? site : face_edge(grid, site, n);
        if (site_wrap(&grid->lattice, &edge)) {
            const size_t at = site_element(&grid->lattice, edge);
            changed |= canvas->inverse_material[edge.slot][at] != 0;
            canvas->inverse_material[edge.slot][at] = 0;
            if (canvas->closed[edge.slot]) {
                canvas->closed[edge.slot][at] = 1;
            }
        }
    }
    canvas->findings[seal->shape].sealed += changed;
}

static bool brush(void *context, const PaintedBlock *painted) {
    const Canvas *canvas = context;
    const Slot slot = canvas->slot;
    const Box *sites = &painted->sites;
    const Mixture *mixture = &painted->mixture;
    const Lattice *lattice = &canvas->scenery->grid->lattice;
    const size_t band = band_of(lattice, sites->from[AXIS_Y], sites->from[AXIS_Z]);
    if (canvas->has_thin_walls && !find_seal(canvas, painted, &canvas->seals[band])) {
        return false;
    }
    const Coefficients coefficients = coefficients_of(canvas, mixture);
    fill_box(canvas->inverse_material[slot], lattice, sites, (Real)coefficients.inverse_material);
    fill_loss_factor(canvas->loss_factor[slot], lattice, sites, coefficients.loss_factor);
    if (mixture->closed > 0) {
        fill_box(canvas->closed[slot], lattice, sites, mixture->closed);
    }
    if (!coefficients.has_poles) {
        return true;
    }
    PoleBlock block = {slot, *sites, *mixture};
    block.mixture.closed = 0;
    return LIST_PUSH(&canvas->bands[band], block);
}

static bool allocate(Canvas *canvas, const Needs *needs, Pool *pool, Pool *scratch) {
    const Scenery *scenery = canvas->scenery;
    const Lattice *lattice = &scenery->grid->lattice;
    const size_t length = (size_t)lattice_length(lattice);
    for (Slot slot = SLOT_HX; slot < lattice_slots(lattice); slot++) {
        canvas->inverse_material[slot] =
            needs->inverse_material[slot] ? pool_allocate(pool, length, sizeof(Real)) : NULL;
        canvas->loss_factor[slot] =
            needs->loss_factor[slot] ? pool_allocate(pool, length, sizeof(Real)) : NULL;
        canvas->closed[slot] =
            needs->conformal ? pool_allocate(scratch, length, sizeof(Real)) : NULL;
    }
    const size_t bands = band_count(lattice);
    canvas->bands = pool_allocate(scratch, bands, sizeof(PoleBlocks));
    canvas->seals = pool_allocate(scratch, bands, sizeof(Seals));
    canvas->band_count = canvas->bands && canvas->seals ? bands : 0;
    canvas->findings =
        pool_allocate(scratch, scenery->scenario->shape_count, sizeof(ShapeFindings));
    return !pool->failed && !scratch->failed;
}

static bool paint(Canvas *canvas, Problem *problem) {
    const Scenery *scenery = canvas->scenery;
    const Lattice *lattice = &scenery->grid->lattice;
    const Box padding = {{lattice->count[AXIS_X], 0},
                         {lattice->pitch, lattice->count[AXIS_Y], lattice_planes(lattice)}};
    for (Slot slot = SLOT_HX; slot < lattice_slots(lattice); slot++) {
        canvas->slot = slot;
        if ((canvas->inverse_material[slot] || canvas->has_thin_walls) &&
            !paint_slot(scenery, slot, brush, canvas, canvas->findings)) {
            return false;
        }
        fill_box(canvas->loss_factor[slot], lattice, &padding, 1);
        sides_apply(scenery->grid, canvas->absorber_index, slot, canvas->inverse_material[slot],
                    canvas->loss_factor[slot]);
        problem->inverse_material[slot] = canvas->inverse_material[slot];
        problem->loss_factor[slot] = canvas->loss_factor[slot];
    }
    for (const Seals *band = canvas->seals; band < canvas->seals + canvas->band_count; band++) {
        for (size_t k = 0; k < band->count; k++) {
            apply_seal(canvas, &band->items[k]);
        }
    }
    if (canvas->closed[SLOT_EZ] && lattice_is_3d(lattice)) {
        return cut_cubes_apply(lattice, canvas->closed, canvas->inverse_material);
    }
    if (canvas->closed[SLOT_EZ]) {
        conductors_apply(scenery->grid, canvas->closed, canvas->inverse_material);
    }
    return true;
}

Status media_build(Scenery *scenery, double absorber_index, Pool *pool, Problem *problem,
                   Report *report) {
    const Needs needs = needs_of(scenery->scenario, scenery->grid, scenery->frequency);
    Pool scratch = {0};
    Canvas canvas = {scenery, absorber_index, thin_walls_possible(scenery),
                     .scaling = scaling_of(scenery->scenario, scenery->grid)};
    const bool built = allocate(&canvas, &needs, pool, &scratch) && paint(&canvas, problem) &&
                       pole_runs_build(scenery, canvas.bands, canvas.band_count, pool, problem);
    if (built) {
        scenery->coarse_metal = shape_warnings(scenery, canvas.findings, report);
    }
    for (size_t k = 0; k < canvas.band_count; k++) {
        LIST_FREE(&canvas.bands[k]);
        LIST_FREE(&canvas.seals[k]);
    }
    pool_free(&scratch);
    return built ? STATUS_OK : report_out_of_memory(report);
}

static double poles_of(const Material *material) {
    const size_t responses = material->response_count;
    return (double)(responses + (responses > 0 && material->conductivity > 0));
}

// The cells in the upright boxes around a shape's copies.
static double cells_under(const Shape *shape, const Grid *grid) {
    Bounds bounds;
    const bool traced = shape_bounds(shape, grid->cell, &bounds);
    double cells = 1;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double extent = traced ? bounds_extent(&bounds, axis) / grid->cell : INFINITY;
        const double layers = (double)(grid->layer[axis][SIDE_LOW] + grid->layer[axis][SIDE_HIGH]);
        cells *= fmin((extent + 2) * fmax((double)shape->repeat[axis], 1) + layers,
                      (double)grid_indices(grid, axis));
    }
    return cells;
}

MediaBytes media_bytes(const Scenario *scenario, const Grid *grid, double main_frequency) {
    const Needs needs = needs_of(scenario, grid, main_frequency);
    const double cells = (double)grid->lattice.pitch * (double)grid_indices(grid, AXIS_Y) *
                         (double)lattice_planes(&grid->lattice);
    double most = poles_of(&scenario->materials[scenario->domain.background]), poles = most * cells;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *shape = &scenario->shapes[k];
        const double count = poles_of(&scenario->materials[shape->material]);
        poles += count > 0 ? count * cells_under(shape, grid) : 0;
        most = fmax(most, count);
    }
    MediaBytes bytes = {0};
    for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
        bytes.coefficients +=
            (needs.inverse_material[slot] + needs.loss_factor[slot]) * cells * sizeof(Real);
        if (slot_is_electric(grid, slot)) {
            bytes.pole_state += fmin(poles, most * cells) * 2 * sizeof(Real);
        }
    }
    return bytes;
}
