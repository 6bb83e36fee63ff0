#pragma once

#include "plan/dft.h"

typedef struct {
    const Problem *problem;
    int threads;
    Phasor *sums;
    DftPlan plan;
    Real *samples;
    int filled_rows;
} CpuDft;

// False if memory ran out.
bool cpu_dft_create(CpuDft *dft, const Problem *problem, int threads, int least_rows, Pool *pool);
// Fills the next row of samples.
void cpu_dft_sample(CpuDft *dft, const State *state);
// Accumulates the filled rows into the sums. `dft_phases` are those of the first of them.
void cpu_dft_flush(CpuDft *dft, const Phasor *dft_phases);
