// The threads that make one process's runs of a sweep. The main thread adds runs and collects them.
#pragma once

#include "sweep/run_group.h"

typedef struct WorkerPool WorkerPool;

// What the check of all values has shown.
typedef struct {
    size_t runs;    // that are missing; 0 if there is nothing to do
    size_t largest; // the run that takes the most memory
    bool shares_geometry;
    uint64_t fingerprint; // of the scenario that was checked
} SweepWork;

// Chooses this process's device and how many runs it takes at once, and notes both.
Status workers_open(const SweepSetup *setup, SweepWork work, WorkerPool **result);
// Abandons the runs that it holds. Accepts NULL. If the process exits after an interrupt, it does
// not wait for its threads, which may be deep in a set-up, so what they use must not be freed.
void workers_close(WorkerPool *pool);

bool workers_have_room(const WorkerPool *pool);
bool workers_are_idle(const WorkerPool *pool);
void workers_add_run(WorkerPool *pool, size_t run);
// Gives a run that has ended, if there is one. If it `waits` for one, that is for a few
// milliseconds at most. The caller frees the image.
bool workers_collect(WorkerPool *pool, bool waits, EndedRun *ended);
// Of the runs that it holds, added up: 1 for each that has ended.
double workers_progress(WorkerPool *pool);
