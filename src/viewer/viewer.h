// The live window. It has a thread of its own, so it answers at once, whatever the caller does.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/report.h"
#include "export/examples.h"
#include "scenario/scenario.h"
#include "sim/simulation.h"

typedef struct Viewer Viewer;

typedef struct {
    const Scenario *scenario;     // must outlive the viewer, like `folder`
    SimulationOptions simulation; // for edited scenes
    const char *folder;           // exists; screenshots and recordings go there
    const Examples *examples;
    bool has_file;                      // the scenario was read from its path
    bool (*interrupted)(void *context); // whether a signal has asked the program to end
    // Writes the results of an edited scene, into a folder "edited" within `folder`.
    Status (*save_edited)(void *context, const Scenario *scenario, Simulation *simulation,
                          Report *report);
    void *context;
} ViewerOptions;

typedef enum {
    VIEWER_ADVANCE, // take at most `steps` steps; 0 while the window is paused
    VIEWER_RESTART, // restart the simulation and its frames
    VIEWER_LEAVE,   // the window was closed or the scene edited: interrupt the run
} ViewerAction;

typedef struct {
    ViewerAction action;
    int64_t steps;
} ViewerCommand;

// Without a display, it gives NULL and STATUS_OK.
Status viewer_open(const ViewerOptions *options, const Grid *grid, Viewer **viewer, Report *report);
// Accepts NULL.
void viewer_close(Viewer *viewer);

// Shows the scenario's own run if a picture is due, keeps the pace, and says what to do next. It
// waits for 50 ms at most, and changes none of the run's numbers.
Status viewer_show(Viewer *viewer, Simulation *simulation, ViewerCommand *command, Report *report);

// Once the run's results are written: plays on, through edits and restarts, until the window is
// closed or a signal comes. An edit frees *simulation and puts another in its place, which the
// caller frees before viewer_close.
Status viewer_continue(Viewer *viewer, Simulation **simulation, Report *report);
