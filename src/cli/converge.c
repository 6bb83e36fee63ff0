#include "cli/converge.h"

#include <stdio.h>

#include "analysis/convergence.h"
#include "cli/signals.h"
#include "core/format.h"
#include "sim/record.h"

// A base run with a folder has saved its results, so a signal may end the process during set-up.
// One without belongs to a sweep, which handles signals itself.
static Status start(Run *finer, const Run *base) {
    if (!base->folder) {
        return run_start(finer);
    }
    signals_allow_exit(true);
    const Status status = run_start(finer);
    signals_allow_exit(false);
    return status;
}

// The finer runs would repeat the base run's notes and warnings, so only a failure is passed on.
static Status measure(Scenario *scenario, double cell, const SimulationOptions *options,
                      const Run *base, Results *results) {
    Console *console = base->console;
    char activity[80];
    snprintf(activity, sizeof activity, "running with cells of %s",
             format_quantity(cell, "m", 3).text);
    Report messages = {0};
    Fdtd finer = {.scenario = scenario, .options = *options, .report = &messages};
    Run run = {.fdtd = &finer, .scenario = scenario, .console = console};
    Status status = start(&run, base);
    if (status == STATUS_OK) {
        status = run_to_stop(&run, activity);
    }
    if (status == STATUS_OK) {
        status = results_collect(run.simulation, results, &messages);
    }
    if (status != STATUS_OK) {
        report_move(&messages, &console->report);
        status = report_failure(&console->report,
                                "--converge failed while %s, so the results have no error estimate",
                                activity);
    }
    report_free(&messages);
    handle_end_run(&finer);
    return status;
}

Status converge_results(const Run *base, const SimulationOptions *options, Results *results) {
    Report *report = &base->console->report;
    const Grid *grid = simulation_grid(base->simulation);
    const SimulationStatus end = simulation_status(base->simulation);
    const Refinement refinement = convergence_refinement(grid, end);
    // A refit's error does not shrink with the cell, so the base's grid then runs again without it.
    const bool refitted = simulation_model(base->simulation)->refits.count > 0;
    Results grids[1 + FINER_GRIDS] = {0};
    Pool pool = {0};
    Status status = STATUS_OK;
    bool going = results->finished && !signals_interrupted();
    for (int g = refitted ? 0 : 1; g <= FINER_GRIDS && going; g++) {
        const double factor = g == 0 ? 1 : refinement.factors[g - 1];
        Scenario scenario = convergence_scenario(base->scenario, grid, end, factor, &pool);
        if (pool.failed) {
            status = report_out_of_memory(report);
        } else if (scenario.monitor_count == 0) {
            report_warning(report, (Origin){base->scenario->path, 0},
                           "--converge has nothing to estimate; add a monitor that gives a "
                           "spectrum or resonances");
        } else {
            status =
                measure(&scenario, grid_smallest_cell(grid) / factor, options, base, &grids[g]);
        }
        going = status == STATUS_OK && grids[g].finished;
    }
    if (going) {
        status = convergence_apply(results, refitted ? &grids[0] : results, &grids[1], refinement,
                                   report);
    }
    for (int g = 0; g <= FINER_GRIDS; g++) {
        results_free(&grids[g]);
    }
    pool_free(&pool);
    return status;
}
