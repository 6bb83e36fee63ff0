// The leader's side of a sweep, from the check of its values to its files. The other ranks call
// dispatch_follow.
#pragma once

#include "export/listing.h"
#include "export/video.h"
#include "sweep/overview.h"
#include "sweep/setup.h"

// Starts zeroed but for `setup`.
typedef struct {
    SweepSetup setup;
    double start_time;
    Plan plan;
    Folder folder;
    bool has_folder;
    Listing listing;
    Video *video;
    Journal journal;
    bool *failed; // one a run
    SweepOverview overview;
    LIST(double) failed_values;
} SweepJob;

// Checks every value, with options that reserve the caller's own memory. Writes nothing.
// An interrupt ends it early, and sweep_job_run then does nothing.
Status sweep_job_check(SweepJob *job, const SimulationOptions *reserving);
// One of these two follows, whatever the status. The first makes the runs and writes the files, and
// the second only tells the other ranks to end.
Status sweep_job_run(SweepJob *job);
void sweep_job_cancel(SweepJob *job);
// Not after an interrupt with `hooks.exits`, since worker threads may still use what this frees.
void sweep_job_free(SweepJob *job);
