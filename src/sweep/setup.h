// What a sweep is given by the program that runs it.
#pragma once

#include "analysis/other_grids.h"
#include "export/job_hooks.h"
#include "parts/cluster.h"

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
} SweepSetup;
