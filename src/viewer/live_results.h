// The monitors' results so far, as they pass from the simulation's thread to the window's.
#pragma once

#include "analysis/result.h"
#include "viewer/scene.h"

// One analysis of one monitor, which both threads hold until the next replaces it. It never
// changes.
typedef struct {
    Results results;
    atomic_int holders;
} SharedResults;

typedef enum {
    PLOT_WAITING, // there is no result yet
    PLOT_CONVERGING,
    PLOT_RECORDING, // a probe's trace, whose values are right as far as they go
    PLOT_DOUBTFUL,  // final, but some rows are not reliable
    PLOT_FINAL
} PlotState;

typedef struct {
    const char *name;
    PlotState state;
    const Result *result;     // NULL while it waits
    const char *awaited_port; // NULL, or the port whose run has not begun
    SharedResults *shared;    // holds the result
} LivePlot;

// Starts zeroed.
typedef struct {
    Scene *scene; // that the results refer to
    LIST(LivePlot) plots;
} LiveResults;

// Lets go of the results in *holder and holds `results` there. Either may be NULL.
void shared_results_assign(SharedResults **holder, SharedResults *results);
// Holds the plot's results. False if memory ran out.
bool live_results_add(LiveResults *live, LivePlot plot);
void live_results_free(LiveResults *live);
