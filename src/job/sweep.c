#include "job/sweep.h"

#include "job/budget.h"
#include "job/study.h"
#include "viewer/sweep_window.h"

static void ignore_activity(void *context, const char *activity) {
    (void)context, (void)activity;
}

static void ignore_progress(void *context, double share) {
    (void)context, (void)share;
}

static void ignore_end(void *context) {
    (void)context;
}

// It works on a worker's thread, so it shows no progress.
static Status estimate(const SweepSetup *setup, const Scenario *scenario, Simulation *simulation,
                       const SimulationOptions *options, Results *results, Report *report) {
    const JobHooks hooks = {setup->hooks.context, ignore_activity, ignore_progress, ignore_end,
                            .is_interrupted = setup->hooks.is_interrupted};
    const Run run = {scenario, simulation, .hooks = &hooks, report};
    return study_results(setup->study, &run, options, results);
}

SweepJob sweep_of_job(const Job *job, Cluster cluster) {
    const JobOptions *options = job->options;
    return (SweepJob){.setup = {job->scenario, options->simulation, options->resume, cluster,
                                job->hooks, job->report, options->study, estimate}};
}

Status sweep_check(SweepJob *sweep) {
    const SweepSetup *setup = &sweep->setup;
    const SimulationOptions budgeted = budget_options(setup->scenario, setup->options);
    TRY(sweep_job_check(sweep, &budgeted));
    if (setup->study == STUDY_NONE || job_is_interrupted(&setup->hooks)) {
        return STATUS_OK;
    }
    Scenario *largest = NULL;
    TRY(scenario_of_run(setup->scenario, sweep->plan.largest, &largest, setup->report));
    const Status status =
        budget_check_study(setup->study, largest, &sweep->plan.options, setup->report);
    scenario_free(largest);
    return status;
}

static void show_in_window(void *window, SweepProgress progress) {
    sweep_window_show(window, progress);
}

Status sweep_run_in_window(SweepJob *sweep) {
    SweepSetup *setup = &sweep->setup;
    SweepWindow *window = sweep_window_open(setup->scenario);
    setup->watch = window ? show_in_window : NULL;
    setup->watcher = window;
    const Status status = sweep_job_run(sweep);
    setup->watch = NULL;
    setup->hooks.end(setup->hooks.context); // shows the messages while the window stays
    sweep_window_close(window, &setup->hooks);
    return status;
}
