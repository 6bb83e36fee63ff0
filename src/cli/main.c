#include "cli/check.h"
#include "cli/describe.h"
#include "cli/examples.h"
#include "cli/hooks.h"
#include "cli/ranks.h"
#include "cli/signals.h"
#include "cli/sweep.h"
#include "core/host.h"
#include "core/host_memory.h"
#include "job/job.h"
#include "parts/parts.h"
#include "parts/window_painting.h"

// The runs of a sweep are dealt out to the ranks, and any other run is split among them.
static Status lead(Options options, Cluster cluster, Fdtd *fdtd, Console *console) {
    Status status = options_load_scenario(&options, fdtd);
    if (ranks_agree_on_sweep(cluster, status == STATUS_OK && fdtd->scenario->sweep.parameter)) {
        return sweep_run(fdtd->scenario, &options, cluster, console);
    }
    if (status == STATUS_OK) {
        ranks_share_run(cluster, fdtd->scenario, &options.job.simulation, &console->report);
        const Job job = console_job(console, fdtd->scenario, &options.job);
        status = options.task == TASK_CHECK ? check_scenario(fdtd->scenario, &options.job, console)
                                            : job_run(&job);
    }
    if (cluster.team) {
        parts_dismiss(cluster.team);
    }
    return status;
}

static Status follow(const Options *options, Cluster cluster, Fdtd *fdtd, Console *console) {
    if (!ranks_agree_on_sweep(cluster, false)) {
        signals_allow_exit(false); // the leader needs this part for its checkpoint
        parts_serve(cluster, paint_window);
        signals_forget();
        return STATUS_OK;
    }
    if (options_load_scenario(options, fdtd) != STATUS_OK) {
        cluster.team->fail(cluster.team, &console->report);
    }
    return sweep_run(fdtd->scenario, options, cluster, console);
}

static Status use_scenario(const Options *options, Console *console) {
    Fdtd *fdtd = fdtd_create();
    if (!fdtd) {
        return report_out_of_memory(&console->report);
    }
    fdtd->report = &console->report;
    signals_allow_exit(true);
    const Cluster cluster = cluster_join();
    ranks_warn_of_copies(&console->report);
    const Status status = cluster.ranks.rank == LEADER ? lead(*options, cluster, fdtd, console)
                                                       : follow(options, cluster, fdtd, console);
    fdtd_free(fdtd);
    console_end(console);
    cluster_leave();
    return status;
}

static Status perform(const Options *options, Console *console) {
    switch (options->task) {
    case TASK_HELP:
        options_print_help(stdout);
        return STATUS_OK;
    case TASK_VERSION:
        printf("fdtd %s (" PRECISION_NAME " precision)\n", fdtd_version());
        return STATUS_OK;
    case TASK_DEVICES:
        describe_devices();
        return STATUS_OK;
    case TASK_EXAMPLES:
        examples_list();
        return STATUS_OK;
    case TASK_EXAMPLE:
        return example_print(options->example, &console->report);
    default:
        return use_scenario(options, console);
    }
}

int main(int count, char **arguments) {
    signals_install();
    host_memory_economize();
    Console console = {0};
    Options options;
    Status status = options_parse(count, arguments, &options, &console.report);
    if (status == STATUS_OK) {
        console.quiet = options.quiet;
        host_limit_threads(options.job.simulation.backend.threads);
        status = perform(&options, &console);
    }
    console_end(&console);
    report_free(&console.report);
    options_free(&options);
    return status == STATUS_OK && signals_interrupted() ? EXIT_INTERRUPTED : (int)status;
}
