// The tuned path. A thread streams a tall tile through its cache: a few dozen rows are held at a
// time, and each runs one step behind the row above it.
#pragma once

#include "cpu/loops.h"
#include "cpu/ring.h"
#include "plan/tiles.h"

enum { MOST_CPU_DEPTH = 32, SWEEP_ROWS = 2 };

typedef struct {
    const CpuLoops *loops;
    const TilePlan *plan;
    Ring *rings; // one a worker
    State in, out;
    int steps;
    const Real *signals; // of the first step
    Real *traces;
} WavefrontPass;

// A Job: advances one tile. The context is a WavefrontPass.
void wavefront_advance(const void *context, int64_t index, int worker);
