// The signals that drive the currents, which the host computes for each step.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/real.h"

// Makes some signals, of a size near 1.
typedef struct SignalGenerator SignalGenerator;
struct SignalGenerator {
    // Writes signal_count values for the step that leads from the time `step` dt to (step + 1) dt.
    // In it, currents on PHASE_H act at `step` dt, and those on PHASE_E at (step + 1/2) dt.
    // Steps come in order, unless there is no state. State must fade within a few crossings of the
    // domain, because an edited scene replays only that much of the past.
    void (*fill)(const SignalGenerator *generator, int64_t step, double *state, Real *signals);
    const void *data;
    size_t signal_count, state_count;
};

// The generators' signals follow one another, and so do their states.
typedef struct {
    const SignalGenerator *generators;
    size_t generator_count, count;
    double *state; // 0 at step 0
    size_t state_count;
    size_t first_live, live_end; // all other generators give 0, unless both are 0
} Signals;

// Writes [step][signal] for `steps` steps from `first_step` on, and advances the state.
void signals_fill(Signals *signals, int64_t first_step, int64_t steps, Real *values);
// Puts the state back to step 0.
void signals_reset(Signals *signals);
