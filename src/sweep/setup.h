// What a sweep is given by the program that runs it.
#pragma once

#include "analysis/other_grids.h"
#include "export/outcome.h"
#include "parts/cluster.h"

// The sweep neither prints nor handles signals, and leaves both to these.
typedef struct {
    void *context;
    // Progress through an activity, as a share from 0 to 1. One thread calls them at a time.
    void (*begin)(void *context, const char *activity);
    void (*progress)(void *context, double share);
    void (*end)(void *context);
    // The files are written.
    void (*saved)(void *context, const Outcome *outcome, const Folder *folder);
    // Whether the sweep should end with the runs that it has. Any thread may ask.
    bool (*is_interrupted)(void);
    // While this is on, nothing is unsaved and is_interrupted may not be asked for minutes.
    void (*allow_exit)(bool allowed);
    // With a study, `estimate` repeats a finished run on other grids, and adds to its results.
    GridStudy study;
    Status (*estimate)(GridStudy study, const Scenario *scenario, Simulation *simulation,
                       const SimulationOptions *options, Results *results, Report *report);
} SweepHooks;

typedef struct {
    const Scenario *scenario;
    SimulationOptions options;
    bool resumes;
    Cluster cluster;
    SweepHooks hooks;
    Report *report;
} SweepSetup;
