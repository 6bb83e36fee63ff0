#pragma once

#include "cell/poles.h"

// poles_advance for any number of cells, with SIMD.
void cpu_poles_advance(const Problem *problem, Medium medium, Real *flux, const Real *loss_factor,
                       PoleState from, PoleState to, int length);
