// Analyses the monitors while the run goes on, within a set share of its time. Each has a pace of
// its own, so a costly far field does not hold up the plot of a probe.
#pragma once

#include "viewer/live_results.h"

// What tells one state of a run from another. With ports, the step alone does not.
typedef struct {
    int64_t step, other_steps;
    double progress;
    bool is_final;
} RunMoment;

// A piece of work that is repeated. It starts zeroed.
typedef struct {
    double seconds; // that it last took
    double time;    // on clock_seconds: when it last ended
    RunMoment moment;
    bool is_valid; // the moment is one of the present run
} Repetition;

// A monitor, or all ports with their matrix.
typedef struct {
    size_t monitor;
    Repetition last;
    SharedResults *shared; // NULL before the first
} LiveMonitor;

// Starts zeroed.
typedef struct {
    Scene *scene;
    LIST(LiveMonitor) monitors;
    Repetition fetch;    // of the sums from the device
    Repetition pass;     // over the monitors that were due
    bool needs_posting;  // the plots have changed without an analysis
    bool was_other_port; // when the plots were last posted
} LiveAnalysis;

// For a simulation that is new or has restarted.
void live_analysis_restart(LiveAnalysis *analysis);
// Analyses what is due, and returns whether it has filled `live` with new plots. While the run
// `is_still`, it may take more of the time. Call live_results_free in any case.
bool live_analysis_update(LiveAnalysis *analysis, Simulation *simulation, Scene *scene,
                          bool is_still, LiveResults *live);
void live_analysis_free(LiveAnalysis *analysis);
