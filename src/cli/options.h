// The command line.
#pragma once

#include <stdio.h>

#include "analysis/other_grids.h"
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
    const char *folder, *video; // NULL: not given
    int64_t frames;             // -1: not given
    LIST(const char *) overrides;
    SimulationOptions simulation;
    GridStudy study;
    bool headless, resume, quiet;
} Options;

// Call options_free whatever the status.
Status options_parse(int count, char **arguments, Options *options, Report *report);
void options_free(Options *options);
void options_print_help(FILE *stream);

// Loads the scenario with its overrides, and puts the flags in place of its [output] keys.
Status options_load_scenario(const Options *options, Fdtd *fdtd);
// Gives the handle the --set options. Call it once, before that.
Status options_apply_overrides(const Options *options, Fdtd *fdtd);
