// A trial on one back end. Any call that fails, fails the test.
#pragma once

#include "conformance/trial.h"

typedef struct {
    const BackendCalls *calls;
    BackendOptions options;
} Path;

typedef struct {
    Trial *trial;
    Backend *backend;
    Report report;
    int64_t steps_done;
    Snapshot state; // the traces so far, and the arrays as last read
    char label[224];
} Run;

// The CPU's plain kernels on one thread, whose bits every other path must give.
Path baseline_path(void);
// The subject, at the trial's depth and on a random number of threads.
Path subject_path(Trial *trial, Kernels kernels);

// Asserts the steps per pass, and writes the trial's starting state.
Run run_start(Trial *trial, Path path);
// Counts the steps as done, so the caller must advance the back end by this batch.
Batch run_next_batch(Run *run, int64_t steps);
void run_advance(Run *run, int64_t steps);
// Goes on to the trial's last step, in batches of random length.
void run_advance_in_pieces(Run *run);

void run_write(Run *run, const Snapshot *state);
void run_read(Run *run);
// Reads the state and destroys the back end. The label and the state stay valid.
void run_finish(Run *run);
// All of the above, with the steps in one batch.
Run run_whole(Trial *trial, Path path);

void run_expect_ok(const Run *run, Status status);
