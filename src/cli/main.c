#include "cli/check.h"
#include "cli/describe.h"
#include "cli/job.h"
#include "cli/signals.h"
#include "core/version.h"

static Status use_scenario(const Options *options, Console *console) {
    Scenario *scenario = NULL;
    Status status = options_load_scenario(options, &scenario, &console->report);
    if (status == STATUS_OK) {
        status = options->task == TASK_CHECK ? check_scenario(scenario, options, console)
                                             : job_run(scenario, options, console);
    }
    scenario_free(scenario);
    return status;
}

static Status perform(const Options *options, Console *console) {
    switch (options->task) {
    case TASK_HELP:
        options_print_help(stdout);
        return STATUS_OK;
    case TASK_VERSION:
        puts("fdtd " FDTD_VERSION);
        return STATUS_OK;
    case TASK_DEVICES:
        describe_devices();
        return STATUS_OK;
    default:
        return use_scenario(options, console);
    }
}

int main(int count, char **arguments) {
    signals_install();
    Console console = {0};
    Options options;
    Status status = options_parse(count, arguments, &options, &console.report);
    if (status == STATUS_OK) {
        console.quiet = options.quiet;
        status = perform(&options, &console);
    }
    console_end(&console);
    report_free(&console.report);
    options_free(&options);
    return status == STATUS_OK && signals_interrupted() ? EXIT_INTERRUPTED : (int)status;
}
