#pragma once

#include "cell/plain.h"

// One step in place, with that step's signals and traces.
void cpu_plain_step(const FieldView *grid, const Real *signals, Real *traces, int threads);
