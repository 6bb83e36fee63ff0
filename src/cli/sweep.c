#include "cli/sweep.h"

#include <unistd.h>

#include "cli/budget.h"
#include "cli/check.h"
#include "cli/describe.h"
#include "cli/signals.h"
#include "cli/study.h"
#include "sweep/dispatch.h"
#include "sweep/sweep_job.h"

static void begin(void *console, const char *activity) {
    console_begin(console, activity);
}

static void progress(void *console, double share) {
    console_progress(console, share);
}

static void end(void *console) {
    console_end(console);
}

static void saved(void *context, const Outcome *outcome, const Folder *folder) {
    Console *console = context;
    console_flush(console);
    if (!console->quiet) {
        describe_outcome(outcome, folder);
    }
}

static Status estimate(GridStudy study, const Scenario *scenario, Simulation *simulation,
                       const SimulationOptions *options, Results *results, Report *report) {
    Console console = {.quiet = true, .mute = true};
    const Run run = {.scenario = scenario, .simulation = simulation, .console = &console};
    const Status status = study_results(study, &run, options, results);
    report_move(&console.report, report);
    return status;
}

static Status check_study(GridStudy study, const Plan *plan, Report *report) {
    Scenario *largest = NULL;
    TRY(scenario_of_run(plan->scenario, plan->largest, &largest, report));
    const Status status = budget_check_study(study, largest, &plan->options, report);
    scenario_free(largest);
    return status;
}

// --check shows the value that takes the most memory.
static Status show_plan(const Plan *plan, Console *console) {
    Instance instance = {.run = plan->largest};
    Report repeated = {0};
    Status status =
        instance_build(&instance, plan->scenario, simulation_check, &plan->options, &repeated);
    if (status == STATUS_OK) {
        instance.scenario->output = plan->scenario->output;
        status = check_show(instance.scenario, instance.simulation, console);
    } else {
        report_move(&repeated, &console->report);
    }
    if (status == STATUS_OK && !console->quiet) {
        describe_sweep_plan(&plan->scenario->sweep, plan->largest);
    }
    report_free(&repeated);
    instance_free(&instance);
    return status;
}

static Status lead(SweepJob *job, const Options *options, Console *console) {
    const SimulationOptions budgeted = budget_options(job->setup.scenario, options->simulation);
    Status status = sweep_job_check(job, &budgeted);
    if (status == STATUS_OK && options->study != STUDY_NONE) {
        status = check_study(options->study, &job->plan, &console->report);
    }
    if (status == STATUS_OK && options->task != TASK_CHECK) {
        return sweep_job_run(job);
    }
    sweep_job_cancel(job);
    return status == STATUS_OK ? show_plan(&job->plan, console) : status;
}

Status sweep_run(const Scenario *scenario, const Options *options, Cluster cluster,
                 Console *console) {
    const SweepHooks hooks = {
        console,        begin,   progress, end, saved, signals_interrupted, signals_allow_exit,
        options->study, estimate};
    SweepJob job = {.setup = {scenario, options->simulation, options->resume, cluster, hooks,
                              &console->report}};
    const Status status = job.setup.cluster.ranks.rank == LEADER ? lead(&job, options, console)
                                                                 : dispatch_follow(&job.setup);
    console_flush(console);
    if (signals_interrupted()) { // see sweep_job_free
        cluster_leave();
        fflush(stdout);
        _exit(status == STATUS_OK ? EXIT_INTERRUPTED : (int)status);
    }
    sweep_job_free(&job);
    return status;
}
