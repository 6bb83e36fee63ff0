#pragma once

#include "cell/poles.h"

// poles_advance for any number of cells, with SIMD.
void cpu_poles_advance(const Problem *problem, Medium medium, PoleSites sites, PoleState from,
                       PoleState to, int length);
