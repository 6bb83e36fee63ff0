#include "job/budget.h"

#include "analysis/coarsening.h"
#include "core/format.h"
#include "core/host.h"
#include "export/frame_recorder.h"
#include "job/study.h"
#include "model/footprint.h"
#include "sim/record.h"

// A plot with its panels; and HDF5's own memory with a piece of a checkpoint.
static const double PLOT_BYTES = 16 << 20, FILE_BYTES = 10 << 20;

// A sweep's runs have threads of their own, besides those that check the values and write files.
SimulationOptions budget_options(const Scenario *scenario, SimulationOptions options) {
    const bool has_frames = output_has_frames(&scenario->output);
    const bool sweeps = scenario->sweep.parameter != NULL;
    const int threads = options.backend.threads > 0 ? options.backend.threads : host_threads();
    options.reserve = (Reserve){.host = FILE_BYTES + (scenario->monitor_count > 0 ? PLOT_BYTES : 0),
                                .device = has_frames ? recorder_device_memory(scenario) : 0,
                                .pictures = has_frames ? recorder_memory(scenario) : 0,
                                .threads = sweeps ? threads : has_frames,
                                .encodes_results = sweeps};
    return options;
}

// The base run's files are written first, which leaves some memory in use for good.
static Status check_beside(GridStudy study, const Scenario *other, double cell,
                           const Simulation *base, SimulationOptions options, Report *report) {
    options.reserve = simulation_reserve(base);
    options.reserve.host += FILE_BYTES + PLOT_BYTES;
    Simulation *planned = NULL;
    Report messages = {0};
    const Status status = simulation_plan(other, &options, &planned, &messages);
    for (size_t k = 0; k < messages.messages.count; k++) {
        if (messages.messages.items[k].severity == SEVERITY_ERROR) {
            report_repeat(report, messages.messages.items[k], "");
        }
    }
    report_free(&messages);
    simulation_free(planned);
    return status == STATUS_OK
               ? STATUS_OK
               : report_error(report, (Origin){.file = other->path},
                              "%s needs that grid, with cells of %s, beside the run's own; "
                              "start from a larger 'cell', or leave %s out",
                              study_flag(study), format_quantity(cell, "m", 4).text,
                              study_flag(study));
}

// A short run takes the finer pair of grids, so a run of unknown length counts as short. Without a
// coarser grid, the run goes on and says so.
static Status check_other_grid(GridStudy study, const Scenario *scenario, const Simulation *base,
                               const SimulationOptions *options, Report *ignored, Report *report) {
    const Model *model = simulation_model(base);
    const SimulationStatus end = {.stop_step = (int64_t)least_steps(model, model->grid.dt)};
    const double factor = refinement_of(&model->grid, end).factors[FINER_GRIDS - 1];
    double ratios[COARSER_RATIOS] = {1 / factor};
    if (study == STUDY_EXTRAPOLATE && coarser_ratios(model, ratios, ignored) == 0) {
        return STATUS_OK;
    }
    Pool pool = {0};
    const Scenario other = study == STUDY_CONVERGE
                               ? finer_scenario(scenario, base, end, factor, &pool)
                               : coarser_scenario(base, end, ratios[0], &pool);
    const double cell = grid_smallest_cell(&model->grid) * ratios[0];
    const Status status = pool.failed ? report_out_of_memory(report)
                                      : check_beside(study, &other, cell, base, *options, report);
    pool_free(&pool);
    return status;
}

Status budget_check_study(GridStudy study, const Scenario *scenario,
                          const SimulationOptions *options, Report *report) {
    if (study == STUDY_NONE || !has_estimates(scenario)) {
        return STATUS_OK;
    }
    Simulation *base = NULL;
    Report repeated = {0};
    const Status status = simulation_plan(scenario, options, &base, &repeated) == STATUS_OK
                              ? check_other_grid(study, scenario, base, options, &repeated, report)
                              : STATUS_OK;
    report_free(&repeated);
    simulation_free(base);
    return status;
}
