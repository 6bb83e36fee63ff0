// The runs of a sweep that one thread advances together: one on the CPU, and many on a GPU.
#pragma once

#include "sweep/plan.h"
#include "sweep/run_record.h"
#include "sweep/setup.h"

enum { GROUP_MOST_RUNS = 256 };

// How a process makes its runs.
typedef struct {
    const Scenario *scenario;
    SimulationOptions options;
    const SweepSetup *setup;
    size_t groups; // one a worker thread
    int64_t batch; // the most steps between two checks for an interrupt
} RunSettings;

typedef struct {
    size_t run;
    Status status;
    Bytes image; // of its RunRecord
} EndedRun;

typedef struct {
    Instance instance;
    Report report;
    Status status;
} GroupMember;

// Starts zeroed but for `settings`.
typedef struct {
    const RunSettings *settings;
    GroupMember members[GROUP_MOST_RUNS];
    size_t count;
} RunGroup;

// Sets the runs up in parallel.
void group_add(RunGroup *group, const size_t *runs, size_t count);
// Takes one batch of each run that has not ended.
void group_advance(RunGroup *group);
// Analyses the runs that have ended in parallel, and takes them out. Returns their number.
size_t group_take_ended(RunGroup *group, EndedRun ended_runs[GROUP_MOST_RUNS]);
// Of its runs, added up: 1 for each that has ended.
double group_progress(const RunGroup *group);
// Abandons its runs.
void group_clear(RunGroup *group);
