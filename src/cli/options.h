// The command line.
#pragma once

#include <stdio.h>

#include "api/handle.h"

// Of several that are asked for, the last in this list is done.
typedef enum {
    TASK_RUN,
    TASK_CHECK,
    TASK_EXAMPLE,
    TASK_EXAMPLES,
    TASK_DEVICES,
    TASK_VERSION,
    TASK_HELP
} Task;

// Its texts point into the arguments.
typedef struct {
    Task task;
    const char *scenario, *example;
    LIST(const char *) overrides;
    JobOptions job;
    bool quiet;
} Options;

// Call options_free whatever the status.
Status options_parse(int count, char **arguments, Options *options, Report *report);
void options_free(Options *options);
void options_print_help(FILE *stream);

// Gives the handle the options and the overrides, and loads the scenario.
Status options_load_scenario(const Options *options, Fdtd *fdtd);
