// What a sweep is given by the program that runs it.
#pragma once

#include "analysis/other_grids.h"
#include "export/job_hooks.h"
#include "parts/cluster.h"

typedef struct Journal Journal;

// How far the runs have come.
typedef struct {
    const Journal *journal;
    size_t failed;
    double share; // from 0 to 1
    bool is_over; // no more runs will come
} SweepProgress;

typedef struct SweepSetup {
    const Scenario *scenario;
    SimulationOptions options;
    bool resumes;
    Cluster cluster;
    JobHooks hooks;
    Report *report;
    // With a study, `estimate` repeats a finished run on other grids, and adds to its results.
    GridStudy study;
    Status (*estimate)(const struct SweepSetup *setup, const Scenario *scenario,
                       Simulation *simulation, const SimulationOptions *options, Results *results,
                       Report *report);
    // NULL, or called often on the leader's main thread, once the journal is open. It must not
    // keep the other ranks waiting.
    void (*watch)(void *watcher, SweepProgress progress);
    void *watcher;
} SweepSetup;
