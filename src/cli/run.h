// The main loop: one simulation, from where it stands to its stop.
#pragma once

#include "api/handle.h"
#include "cli/console.h"
#include "export/checkpoint.h"
#include "export/frame_recorder.h"
#include "viewer/viewer.h"

// Only the first four members are needed. A run with no more than those writes nothing, so a
// process can make any number of them.
typedef struct {
    Fdtd *fdtd;
    const Scenario *scenario; // the handle's, like `simulation`
    Simulation *simulation;
    Console *console;

    const Folder *folder; // takes the checkpoints
    Viewer *viewer;
    FrameRecorder recorder;
    Series snapshots;

    int64_t batch;          // steps between two checks of the window, the clock and the signals
    double checkpoint_time; // of the last one
} Run;

// Builds the simulation.
Status run_start(Run *run);
// A signal, or leaving the window, stops the run as interrupted. `activity` labels the progress.
Status run_to_stop(Run *run, const char *activity);
// Goes back to step 0, and forgets the frames and snapshots.
Status run_restart(Run *run);
bool run_was_interrupted(const Run *run);

RunState run_state(Run *run);
Status run_save_checkpoint(Run *run);
