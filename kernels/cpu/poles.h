#pragma once

#include "common/poles.h"

// poles_advance for any number of cells, with SIMD.
void cpu_poles_advance(const Problem *problem, Medium medium, Real *flux, const Real *keep,
                       PoleState from, PoleState to, int length);
