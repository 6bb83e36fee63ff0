// Feeds the back end one batch of steps: the sources' signals and the DFT's phases go in, and the
// probes' records come out.
#include <math.h>

#include "sim/internal.h"

static const double BATCH_BYTES = 8 << 20;

void batch_allocate(Simulation *simulation) {
    Model *model = &simulation->model;
    const Problem *problem = &model->problem;
    const double step_bytes =
        (double)((problem->signal_count + problem->probe_site_count) * sizeof(Real)) +
        (double)(problem->frequency_count * sizeof(Phasor)) / (double)model->dft_stride;
    const int64_t affordable = (int64_t)fmin(BATCH_BYTES / (step_bytes + 1), CHECK_INTERVAL);
    simulation->batch_limit = index_max(affordable / BATCH_MULTIPLE, 1) * BATCH_MULTIPLE;

    const size_t steps = (size_t)simulation->batch_limit;
    const size_t dft_samples = (size_t)divide_up(simulation->batch_limit, model->dft_stride);
    Pool *pool = &model->pool;
    simulation->signals = pool_allocate(pool, steps * problem->signal_count, sizeof(Real));
    simulation->unrecorded_traces =
        pool_allocate(pool, steps * problem->probe_site_count, sizeof(Real));
    simulation->dft_phases =
        pool_allocate(pool, dft_samples * problem->frequency_count, sizeof(Phasor));
}

static void plan_dft_samples(Simulation *simulation, Batch *batch) {
    const Model *model = &simulation->model;
    const int64_t step = simulation->progress.step;
    batch->first_dft_step = model->dft_stride - step % model->dft_stride;
    batch->dft_phases = simulation->dft_phases;
    Phasor *row = simulation->dft_phases;
    for (int64_t after = batch->first_dft_step; after <= batch->steps; after += model->dft_stride) {
        monitors_fill_phases(&model->monitors, model->grid.dt, simulation->progress.history.window,
                             step + after, row);
        row += model->problem.frequency_count;
    }
}

static bool all_finite(const Real *values, size_t count) {
    bool finite = true;
    for (size_t k = 0; k < count; k++) {
        finite &= isfinite(values[k]) != 0;
    }
    return finite;
}

static size_t recorded_values(const Simulation *simulation, int64_t steps) {
    const bool records = simulation->stopped_by == STOP_NOT_YET;
    return records ? (size_t)steps * simulation->model.problem.probe_site_count : 0;
}

Status batch_prepare(Simulation *simulation, int64_t steps, Batch *batch, Report *report) {
    TRY(state_reserve_arrays(simulation, report));
    Model *model = &simulation->model;
    const size_t recorded = recorded_values(simulation, steps);
    *batch = (Batch){.steps = steps,
                     .steps_before = simulation->progress.step,
                     .signals = simulation->signals,
                     .traces = simulation->unrecorded_traces,
                     .dft_stride = model->dft_stride};
    if (recorded > 0) {
        if (!LIST_RESERVE(&simulation->traces, recorded)) {
            return report_failure(report, "the probes' records no longer fit in memory; set a "
                                          "shorter 'time' or 'max_time', or use fewer probes");
        }
        batch->traces = simulation->traces.items + simulation->traces.count;
    }
    if (simulation->stopped_by == STOP_NOT_YET && model->problem.dft_region_count > 0) {
        plan_dft_samples(simulation, batch);
    }
    signals_fill(&model->sources.signals, simulation->progress.step, steps, simulation->signals);
    return STATUS_OK;
}

Status batch_finish(Simulation *simulation, const Batch *batch, Report *report) {
    const size_t recorded = recorded_values(simulation, batch->steps);
    simulation->progress.step += batch->steps;
    simulation->traces.count += recorded;
    unfold_traces(&simulation->model.folding, &simulation->model.problem, batch->steps,
                  batch->traces);
    return all_finite(batch->traces, recorded) ? STATUS_OK : blow_up_report(simulation, report);
}
