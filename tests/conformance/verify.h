// However the work is split, the bits are the same, and they solve the equations.
#pragma once

#include "conformance/trial.h"

// The baseline against the naive solver, and each of the subject's paths against the baseline.
void verify_trial(Trial *trial);
void verify(const Recipe *recipe);
