#include "cli/check.h"
#include "cli/describe.h"
#include "cli/examples.h"
#include "cli/job.h"
#include "cli/signals.h"
#include "cli/sweep.h"
#include "core/host.h"
#include "export/checkpoint.h"
#include "sim/host_memory.h"
#include "sweep/journal.h"

// A stored run goes on by the rules that it began with.
static Status take_stored_release(const Options *options, Fdtd *fdtd) {
    const Scenario *scenario = fdtd->scenario;
    const char *folder = scenario->output.directory;
    const int64_t release =
        scenario->sweep.parameter ? journal_release(folder) : checkpoint_release(folder);
    if (release < 1 || release > CURRENT_RELEASE || release == scenario->run.release) {
        return STATUS_OK;
    }
    TRY(fdtd_override(fdtd, path_format("run.release=%d", (int)release).text));
    return options_load_scenario(options, fdtd);
}

static Status use_scenario(const Options *options, Console *console) {
    Fdtd *fdtd = fdtd_create();
    if (!fdtd) {
        return report_out_of_memory(&console->report);
    }
    fdtd->report = &console->report;
    fdtd->options = options->simulation;
    signals_allow_exit(true);
    Status status = options_apply_overrides(options, fdtd);
    status = status == STATUS_OK ? options_load_scenario(options, fdtd) : status;
    status = status == STATUS_OK && options->resume ? take_stored_release(options, fdtd) : status;
    if (status == STATUS_OK && fdtd->scenario->sweep.parameter) {
        status = sweep_run(fdtd->scenario, options, console);
    } else if (status == STATUS_OK) {
        status = options->task == TASK_CHECK ? check_scenario(fdtd->scenario, options, console)
                                             : job_run(fdtd, options, console);
    }
    fdtd_free(fdtd);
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
        host_limit_threads(options.simulation.backend.threads);
        status = perform(&options, &console);
    }
    console_end(&console);
    report_free(&console.report);
    options_free(&options);
    return status == STATUS_OK && signals_interrupted() ? EXIT_INTERRUPTED : (int)status;
}
