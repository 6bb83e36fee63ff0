// The main loop: one simulation, from where it stands to its stop.
#pragma once

#include "export/checkpoint.h"
#include "export/frame_recorder.h"
#include "export/job_hooks.h"
#include "viewer/viewer.h"

// Only the first four members are needed. A run with no more than those writes nothing, so a
// process can make any number of them.
typedef struct {
    const Scenario *scenario;
    Simulation *simulation;
    const JobHooks *hooks;
    Report *report;

    const Folder *folder; // takes the checkpoints
    bool is_temporary;    // its folder, in which an interrupt then leaves no checkpoint
    Viewer *viewer;
    FrameRecorder recorder;
    Series snapshots;

    int64_t batch;          // steps between two checks of the window, the clock and interrupts
    double checkpoint_time; // of the last one
} Run;

// An interrupt, or leaving the window, stops the run as interrupted. `activity` labels the
// progress.
Status run_to_stop(Run *run, const char *activity);
// Goes back to step 0, and forgets the frames and snapshots.
Status run_restart(Run *run);
bool run_was_interrupted(const Run *run);

// The outcome of a run that has no frames or snapshots.
Outcome outcome_of_run(const Scenario *scenario, const Simulation *simulation,
                       const Results *results, const Report *messages);

RunState run_state(Run *run);
Status run_save_checkpoint(Run *run);
