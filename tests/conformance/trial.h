// A random problem, with the state that it starts from and the input of all its steps.
#pragma once

#include "conformance/recipe.h"
#include "core/backend.h"
#include "core/pool.h"

// Everything that stepping changes or gives out.
typedef struct {
    void *arrays[STATE_COUNT];
    Real *traces;
} Snapshot;

typedef struct {
    Recipe recipe;
    char label[160]; // for messages
    Random random;
    Pool pool; // holds all that belongs to the trial, the states of its runs included
    Problem problem;
    Snapshot start;
    Batch whole; // all the steps, with no place for the traces
} Trial;

void trial_build(Trial *trial, const Recipe *recipe);
void trial_free(Trial *trial);

// A state of zeros.
Snapshot trial_new_state(Trial *trial);
// The number of folds in the first `steps` steps.
int64_t trial_dft_samples_within(const Trial *trial, int64_t steps);

// The parts of trial_build that other files hold.
void trial_add_currents(Trial *trial);
void trial_add_probe_sites(Trial *trial);
void trial_add_poles(Trial *trial);
void trial_add_dft_regions(Trial *trial);
void trial_add_coupling(Trial *trial);
