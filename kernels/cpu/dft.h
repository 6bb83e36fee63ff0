#pragma once

#include "cpu/loops.h"
#include "plan/dft.h"

typedef struct {
    const Problem *problem;
    const CpuLoops *loops;
    int threads;
    Phasor *sums;
    DftPlan plan;
    Real *samples;
    int filled_rows;
} CpuDft;

// The options' `threads` must not be 0. False if memory ran out.
bool cpu_dft_create(CpuDft *dft, const Problem *problem, const BackendOptions *options, Pool *pool);
// Fills the next row of samples.
void cpu_dft_sample(CpuDft *dft, const State *state);
// Accumulates the filled rows into the sums. `dft_phases` are those of the first of them.
void cpu_dft_flush(CpuDft *dft, const Phasor *dft_phases);
