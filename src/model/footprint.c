#include "model/footprint.h"

#include <math.h>

#include "model/layout.h"
#include "model/media.h"
#include "model/sampling.h"

// A probe's taps in a list that may be half empty, and its row of a table.
static double probe_bytes_per_step(const Lattice *lattice) {
    const double slots = lattice_slots(lattice), taps = slots * (1 << lattice_axes(lattice));
    return 2 * taps * sizeof(Real) + (1 + slots) * sizeof(double);
}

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
    return probes * steps * probe_bytes_per_step(&model->grid.lattice);
}

Footprint footprint_with_cell(const Model *model, double cell) {
    Model resized = *model;
    resized.grid = layout_with_cell(model, cell);
    const Grid *grid = &resized.grid;
    const double sites = (double)lattice_length(&grid->lattice);
    const bool volume = lattice_is_volume(&grid->lattice);
    const double psi_arrays = PHASE_COUNT * (volume ? 2 : 1);
    const double most_cells = layout_most_cells(&model->scenario->domain);
    double arrays = lattice_slots(&grid->lattice), uncounted = 1;
    bool indexable = true;
    for (Axis axis = AXIS_X; axis < lattice_axes(&grid->lattice); axis++) {
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            const double share = (double)grid->layer[axis][side] / (double)grid->cells[axis];
            arrays += grid->boundary[axis][side] == BOUNDARY_PML ? psi_arrays * share : 0;
        }
        indexable &= (double)grid->cells[axis] < most_cells;
        uncounted *= fmax((grid->to[axis] - grid->from[axis]) / cell / most_cells, 1);
    }
    const MediaBytes media = media_bytes(model->scenario, grid, model->main_frequency);
    const double sums = sampling_bytes(&resized);
    const bool averages = model->scenario->view.field == VIEW_INTENSITY;
    const double fields = uncounted * arrays * sites * sizeof(Real);
    const double state = fields + uncounted * media.pole_state;
    return (Footprint){.coefficients = uncounted * media.coefficients,
                       .state = state,
                       .sums = sums,
                       .average = averages ? sites * sizeof(Real) : 0,
                       .scratch = volume ? 0 : uncounted * sites * sizeof(Real),
                       .cpu_copy = volume ? 0 : state,
                       .gpu_copy = volume ? fields : state,
                       .results = trace_bytes(&resized) + 2 * sums,
                       .indexable = indexable};
}

static double stepping_bytes(Footprint footprint, Kernels kernels, double copy) {
    const double beside = kernels == KERNELS_PLAIN ? footprint.scratch : copy;
    return footprint.coefficients + footprint.state + beside + footprint.sums + footprint.average;
}

double footprint_on_gpu(Footprint footprint, Kernels kernels) {
    return stepping_bytes(footprint, kernels, footprint.gpu_copy);
}

double footprint_on_cpu(Footprint footprint, Kernels kernels) {
    return stepping_bytes(footprint, kernels, footprint.cpu_copy) + footprint.results;
}
