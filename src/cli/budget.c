#include "cli/budget.h"

#include "analysis/convergence.h"
#include "core/format.h"
#include "core/host.h"
#include "export/frame_recorder.h"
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
                                .pictures = has_frames ? recorder_memory(scenario) : 0,
                                .threads = sweeps ? threads : has_frames,
                                .encodes_results = sweeps};
    return options;
}

// The base run's files are written first, which leaves some memory in use for good.
static Status check_finest(const Scenario *finest, double cell, const Simulation *base,
                           SimulationOptions options, Report *report) {
    options.reserve = simulation_reserve(base);
    options.reserve.host += FILE_BYTES + PLOT_BYTES;
    Simulation *planned = NULL;
    Report messages = {0};
    const Status status = simulation_plan(finest, &options, &planned, &messages);
    for (size_t k = 0; k < messages.messages.count; k++) {
        if (messages.messages.items[k].severity == SEVERITY_ERROR) {
            report_repeat(report, messages.messages.items[k], "");
        }
    }
    report_free(&messages);
    simulation_free(planned);
    return status == STATUS_OK
               ? STATUS_OK
               : report_error(report, (Origin){.file = finest->path},
                              "--converge needs that grid, with cells of %s, beside the run's own; "
                              "start from a larger 'cell', or leave --converge out",
                              format_quantity(cell, "m", 4).text);
}

// A short run takes the finer pair of grids, so a run of unknown length counts as short.
static Status check_refinement(const Scenario *scenario, const Simulation *base,
                               const SimulationOptions *options, Report *report) {
    const Grid *grid = simulation_grid(base);
    const SimulationStatus end = {
        .stop_step = (int64_t)least_steps(simulation_model(base), simulation_grid(base)->dt)};
    const double factor = convergence_refinement(grid, end).factors[FINER_GRIDS - 1];
    Pool pool = {0};
    const Scenario finest = convergence_scenario(scenario, grid, end, factor, &pool);
    const Status status =
        pool.failed ? report_out_of_memory(report)
        : finest.monitor_count > 0
            ? check_finest(&finest, grid_smallest_cell(grid) / factor, base, *options, report)
            : STATUS_OK;
    pool_free(&pool);
    return status;
}

Status budget_check_converge(const Scenario *scenario, const SimulationOptions *options,
                             Report *report) {
    Simulation *base = NULL;
    Report repeated = {0};
    const Status status = simulation_plan(scenario, options, &base, &repeated) == STATUS_OK
                              ? check_refinement(scenario, base, options, report)
                              : STATUS_OK;
    report_free(&repeated);
    simulation_free(base);
    return status;
}
