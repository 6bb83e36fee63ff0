#include "cli/sweep.h"

#include <unistd.h>

#include "cli/check.h"
#include "cli/describe.h"
#include "cli/hooks.h"
#include "cli/signals.h"
#include "job/sweep.h"
#include "sweep/dispatch.h"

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
    const Status status = sweep_check(job);
    if (status == STATUS_OK && options->task != TASK_CHECK) {
        return options->job.wants_window ? sweep_run_in_window(job) : sweep_job_run(job);
    }
    sweep_job_cancel(job);
    return status == STATUS_OK ? show_plan(&job->plan, console) : status;
}

Status sweep_run(Scenario *scenario, const Options *options, Cluster cluster, Console *console) {
    const Job whole = console_job(console, scenario, &options->job);
    SweepJob job = sweep_of_job(&whole, cluster);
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
