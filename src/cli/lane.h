// The runs of a sweep that one thread advances together: one on the CPU, and many on a GPU.
#pragma once

#include "sweep/plan.h"
#include "sweep/run_record.h"

enum { LANE_MOST_RUNS = 256 };

// How a process makes its runs.
typedef struct {
    const Scenario *scenario;
    SimulationOptions options;
    bool converges;
    size_t lanes;
    int64_t batch; // the most steps between two looks at the signals
} Method;

// A run that has ended.
typedef struct {
    size_t run;
    Status status;
    Bytes parcel; // its finding; of a failed run, the messages
} Delivery;

typedef struct {
    Instance instance;
    Report report;
    Status status;
} Member;

// Starts zeroed but for `method`.
typedef struct {
    const Method *method;
    Member members[LANE_MOST_RUNS];
    size_t count;
} Lane;

// Sets the runs up, side by side.
void lane_add(Lane *lane, const size_t *runs, size_t count);
// Takes one batch of each run that has not ended.
void lane_advance(Lane *lane);
// Analyses the runs that have ended, side by side, and hands them over. Returns their number.
size_t lane_deliver(Lane *lane, Delivery deliveries[LANE_MOST_RUNS]);
// The sum of the shares that its runs have done.
double lane_progress(const Lane *lane);
// Abandons its runs.
void lane_empty(Lane *lane);
