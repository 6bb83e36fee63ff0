#include "analysis/other_grids.h"

#include "geometry/solid.h"
#include "media/material.h"
#include "model/wave_axes.h"
#include "monitors/frequencies.h"
#include "sim/record.h"

// After an automatic stop the finer runs last this much longer, so that they reveal its error too.
static const double LONGER = 1.3;
// Cell updates up to which a run can afford the finer pair of grids, which takes 35 times as many
// in 2-D, and 97 times in 3-D.
static const double SMALL_2D_RUN = 8e7, SMALL_3D_RUN = 3e7;
// The other grids look for resonances this much beyond the band, since they shift them.
static const double WIDER_BAND = 1.03;
// The coarser cells keep their shape if a ratio within this share of the wanted one allows it.
static const double RATIO_RANGE = 0.13;
// Cells between a shape and an open side that leave room for a plane wave's box.
static const double BOX_CLEARANCE = 6;

Refinement refinement_of(const Grid *grid, SimulationStatus end) {
    double updates = (double)end.stop_step;
    const bool is_3d = grid_is_3d(grid);
    bool even = true;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        // An open side may move out by a part of a cell, which spares a 3-D run much work.
        const bool may_grow =
            is_3d && grid->layer[axis][SIDE_LOW] > 0 && grid->layer[axis][SIDE_HIGH] > 0;
        even &= may_grow || axis_is_graded(grid, axis) || grid_domain_cells(grid, axis) % 2 == 0;
        updates *= (double)grid->cells[axis];
    }
    const bool large = updates > (is_3d ? SMALL_3D_RUN : SMALL_2D_RUN);
    return even && large ? (Refinement){{1.5, 2}} : (Refinement){{2, 3}};
}

static bool gets_estimate(const Monitor *monitor) {
    return monitor->kind != MONITOR_FIELD && monitor->kind != MONITOR_BANDS &&
           (monitor->kind != MONITOR_PROBE || !names_no_frequencies(monitor));
}

bool has_estimates(const Scenario *scenario) {
    bool any = false;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        any |= gets_estimate(&scenario->monitors[m]);
    }
    return any;
}

// The same domain and materials for `time` seconds.
static Scenario repeated_scenario(const Scenario *scenario, const Model *base, double time,
                                  Pool *pool) {
    Scenario other = *scenario;
    const bool is_current = scenario->run.release > 1;
    for (Axis axis = AXIS_X; axis < grid_axes(&base->grid) && !scenario->domain.graded; axis++) {
        other.domain.size[axis] = base->grid.to[axis] - base->grid.from[axis];
        // Where only one side is open, whole cells have moved the middle.
        const Boundary *sides = scenario->domain.boundary[axis];
        if (is_current && boundary_is_open(sides[SIDE_LOW]) != boundary_is_open(sides[SIDE_HIGH])) {
            other.domain.center[axis] = (base->grid.to[axis] + base->grid.from[axis]) / 2;
        }
    }
    other.domain.fit_tolerance = 0;
    // Each port's run has a length of its own.
    other.run.time =
        scenario->port_count > 1 && planned_steps(&scenario->run, base->grid.dt) == 0 ? 0 : time;
    other.run.steps = 0;
    other.output.snapshots = 0;
    other.monitors = pool_allocate(pool, scenario->monitor_count, sizeof *other.monitors);
    other.monitor_count = 0;
    for (size_t m = 0; m < scenario->monitor_count && other.monitors != NULL; m++) {
        Monitor monitor = scenario->monitors[m];
        if (monitor.kind == MONITOR_RESONANCE && is_current) {
            const Band band = monitor_band(&base->excitations, &monitor);
            monitor.band = (Band){band.low / WIDER_BAND, band.high * WIDER_BAND};
        }
        if (gets_estimate(&monitor)) {
            other.monitors[other.monitor_count++] = monitor;
        }
    }
    return other;
}

Scenario finer_scenario(const Scenario *scenario, const Simulation *base, SimulationStatus end,
                        double factor, Pool *pool) {
    const Grid *grid = simulation_grid(base);
    const bool settled = end.stopped_by == STOP_DECAY || end.stopped_by == STOP_STEADY;
    const double time = (double)end.stop_step * grid->dt * (settled ? LONGER : 1);
    Scenario finer = repeated_scenario(scenario, simulation_model(base), time, pool);
    finer.materials = simulation_model(base)->adapted.materials;
    finer.domain.subdivision = scenario->domain.graded ? factor : 1;
    finer.domain.pml_cells = lround((double)scenario->domain.pml_cells * factor);
    for (Axis axis = AXIS_X; axis < grid_axes(grid) && !scenario->domain.graded; axis++) {
        finer.domain.cell[axis] = axis_smallest_cell(grid, axis) / factor;
    }
    return finer;
}

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

// Every side stays where it is, so that shapes which end on one still do. The count of an axis
// along which nothing changes is rounded down, so that it does not shorten the time step.
static void coarsen_cells(const Grid *grid, const bool invariant[AXES_3D], double ratio,
                          Domain *domain) {
    int64_t common = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const int64_t cells = grid_domain_cells(grid, axis);
        common = invariant[axis] || cells == 1 ? common : greatest_common_divisor(common, cells);
    }
    const double shared = (double)common / fmax(round((double)common / ratio), 1);
    ratio = fabs(shared / ratio - 1) <= RATIO_RANGE ? shared : ratio;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double cells = (double)grid_domain_cells(grid, axis) / ratio;
        const double whole = invariant[axis] ? floor(cells + GRID_TOLERANCE) : round(cells);
        domain->cell[axis] = domain->size[axis] / fmax(whole, 1);
    }
    // Rounding must not make cubes unequal.
    for (Axis axis = AXIS_Y; axis < grid_axes(grid); axis++) {
        for (Axis other = AXIS_X; other < axis; other++) {
            if (fabs(domain->cell[axis] / domain->cell[other] - 1) < 1e-12) {
                domain->cell[axis] = domain->cell[other];
            }
        }
    }
}

// A plane wave's phase counts from the domain's side, and a lossy background weakens it from there.
static bool sides_may_move(const Scenario *scenario, double frequency) {
    const Material *background = &scenario->materials[scenario->domain.background];
    bool may = scenario->source_count == 1 && scenario->sources[0].kind == SOURCE_PLANE &&
               !background->perfect_conductor &&
               cimag(material_epsilon(background, frequency)) == 0;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        const MonitorKind kind = scenario->monitors[m].kind;
        may &= kind != MONITOR_PROBE && kind != MONITOR_PORT && kind != MONITOR_LUMPED &&
               kind != MONITOR_FLUX;
    }
    return may;
}

// From a side to the nearest shape; not above 0 if one reaches it.
static double clearance(const Scenario *scenario, const Grid *grid, Axis axis, Side side,
                        Pool *pool) {
    double least = INFINITY;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *shape = &scenario->shapes[k];
        const double span = (double)(shape->repeat[axis] - 1) * shape->pitch[axis];
        Bounds bounds;
        if (!shape_bounds(shape, grid_smallest_cell(grid) / 10, &bounds)) {
            pool->failed = true;
            return 0;
        }
        least = fmin(least, side == SIDE_LOW ? bounds.from[axis] + fmin(span, 0) - grid->from[axis]
                                             : grid->to[axis] - bounds.to[axis] - fmax(span, 0));
    }
    return least;
}

// A plane wave's box lies some cells within the domain, so on larger cells it might cut a shape.
// Opposite sides move alike if both may, which keeps the mirror planes.
static void make_room_for_box(const Grid *grid, double ratio, Scenario *coarser, Pool *pool) {
    Domain *domain = &coarser->domain;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        bool movable[SIDE_COUNT];
        double move = 0;
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            const double own = grid_layer_width(grid, axis, side);
            const double cell = domain->graded ? ratio * own : domain->cell[axis];
            const double room = clearance(coarser, grid, axis, side, pool);
            movable[side] = boundary_is_open(domain->boundary[axis][side]) && room > own;
            move = fmax(move, movable[side] ? cell * ceil(BOX_CLEARANCE - room / cell) : 0);
        }
        domain->size[axis] += move * (movable[SIDE_LOW] + movable[SIDE_HIGH]);
        domain->center[axis] += move * (movable[SIDE_HIGH] - movable[SIDE_LOW]) / 2;
    }
}

// The error of the time step must grow as that of the cells does, so the step grows no more than
// they do.
static double matching_courant(const Grid *grid, const bool invariant[AXES_3D],
                               const Scenario *coarser) {
    double fine = 0, coarse = 0, varying_fine = 0, varying_coarse = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double own = pow(axis_smallest_cell(grid, axis), -2);
        const double other = pow(coarser->domain.cell[axis], -2);
        fine += own;
        coarse += other;
        varying_fine += invariant[axis] ? 0 : own;
        varying_coarse += invariant[axis] ? 0 : other;
    }
    const double share = sqrt(varying_fine / varying_coarse * coarse / fine);
    return coarser->run.courant * (share < 1 - GRID_TOLERANCE ? share : 1);
}

Scenario coarser_scenario(const Simulation *base, SimulationStatus end, double ratio, Pool *pool) {
    const Model *model = simulation_model(base);
    const Grid *grid = &model->grid;
    const double time =
        (double)end.stop_step * grid->dt * (end.stopped_by == STOP_STEADY ? LONGER : 1);
    Scenario coarser = repeated_scenario(model->scenario, model, time, pool);
    if (model->correction.frequency > 0) {
        coarser.materials =
            pool_copy(pool, model->correction.plain, coarser.material_count, sizeof(Material));
    }
    coarser.run.allow_coarse = true;
    if (coarser.domain.graded) {
        coarser.domain.subdivision = 1 / ratio;
    } else {
        bool invariant[AXES_3D] = {false};
        wave_axes_find_invariant(&coarser, invariant);
        coarsen_cells(grid, invariant, ratio, &coarser.domain);
        coarser.run.courant = matching_courant(grid, invariant, &coarser);
        coarser.domain.skin_cell = grid->skin_cell;
    }
    if (!pool->failed && sides_may_move(&coarser, model->excitations.main_frequency)) {
        make_room_for_box(grid, ratio, &coarser, pool);
    }
    return coarser;
}
