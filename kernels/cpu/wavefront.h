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

// The rows by which each step follows the last. Coupled sites read one row further.
static inline int wavefront_lag(const Tile *tile) {
    return tile->coupling.site_count > 0 ? 2 : 1;
}

// The rows that a ring holds at a time.
static inline int wavefront_rows(const Tile *tile, int steps) {
    return wavefront_lag(tile) * steps + SWEEP_ROWS + 1;
}

// A Job: advances one tile. The context is a WavefrontPass.
void wavefront_advance(const void *context, int64_t index, int worker);
