// All that the program or the library does with a scenario: its run or its sweep, and the files.
#pragma once

#include "analysis/other_grids.h"
#include "export/examples.h"
#include "export/job_hooks.h"

// Starts zeroed. Its texts are the caller's.
typedef struct {
    SimulationOptions simulation;
    GridStudy study;
    bool resume, wants_window;
    bool starts_empty;          // the scenario is no file's, and is only there to be drawn in
    const Examples *examples;   // for the window's menu
    const char *folder, *video; // NULL: as in [output]
    bool sets_frames;
    int64_t frames;
    // NULL, or the folder to use if none is named and no checkpoint is asked for. Nothing is saved
    // there after an interrupt.
    const char *temporary_folder;
} JobOptions;

typedef struct {
    Scenario *scenario;
    const JobOptions *options;
    JobHooks hooks;
    Report *report; // its warnings go into summary.json
} Job;

// Runs a scenario as the options say, and writes all that it asks for. If that is nothing and there
// is no window, the scenario gets the default frames.
Status job_run(const Job *given);
