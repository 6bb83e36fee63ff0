#include "model/footprint.h"

#include <math.h>

#include "model/layout.h"
#include "model/media.h"
#include "model/sampling.h"

// A probe's taps in a list that may be half empty, and its row of a table.
static const double PROBE_BYTES_PER_STEP =
    2.0 * PLANE_SLOTS * STENCIL_SIZE * sizeof(Real) + (1 + PLANE_SLOTS) * sizeof(double);

double planned_steps(const RunLength *run, double dt) {
    return run->steps > 0 ? (double)run->steps : ceil(run->time / dt * (1 - 1e-12));
}

static double trace_bytes(const Model *model) {
    const Scenario *scenario = model->scenario;
    double steps = planned_steps(&scenario->run, model->grid.dt), probes = 0;
    steps = steps > 0 ? steps : model->sources_end / model->grid.dt;
    for (size_t k = 0; k < scenario->monitor_count; k++) {
        probes += monitor_has_probe(&scenario->monitors[k]);
    }
    return probes * steps * PROBE_BYTES_PER_STEP;
}

Footprint footprint_with_cell(const Model *model, double cell) {
    Model resized = *model;
    resized.grid = layout_with_cell(model, cell);
    const Grid *grid = &resized.grid;
    const double sites = (double)lattice_length(&grid->lattice);
    double arrays = PLANE_SLOTS, uncounted = 1;
    bool indexable = true;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            const double share = (double)grid->layer[axis][side] / (double)grid->cells[axis];
            arrays += grid->boundary[axis][side] == BOUNDARY_PML ? PHASE_COUNT * share : 0;
        }
        indexable &= grid->cells[axis] < MOST_CELLS_PER_AXIS;
        uncounted *= fmax((grid->to[axis] - grid->from[axis]) / cell / MOST_CELLS_PER_AXIS, 1);
    }
    const MediaBytes media = media_bytes(model->scenario, grid, model->main_frequency);
    const double sums = sampling_bytes(&resized);
    const bool averages = model->scenario->view.field == VIEW_INTENSITY;
    return (Footprint){.coefficients = uncounted * media.coefficients,
                       .state = uncounted * (arrays * sites * sizeof(Real) + media.pole_state),
                       .sums = sums,
                       .average = averages ? sites * sizeof(Real) : 0,
                       .scratch = uncounted * sites * sizeof(Real),
                       .results = trace_bytes(&resized) + 2 * sums,
                       .indexable = indexable};
}

double footprint_stepping(Footprint footprint, Kernels kernels) {
    const double beside = kernels == KERNELS_PLAIN ? footprint.scratch : footprint.state;
    return footprint.coefficients + footprint.state + beside + footprint.sums + footprint.average;
}

double footprint_total(Footprint footprint, Kernels kernels) {
    return footprint_stepping(footprint, kernels) + footprint.results;
}
