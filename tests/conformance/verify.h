// However the work is split, the bits are the same, and they solve the equations.
#pragma once

#include "conformance/trial.h"

// The baseline against the naive solver, and each of the subject's paths against the baseline.
void verify_trial(Trial *trial);
void verify(const Recipe *recipe);
// Only that one batch of the tuned kernels gives the bits of the CPU's plain ones.
void verify_tuned(Trial *trial);
