#pragma once

#include "common/folds.h"

typedef struct {
    const Problem *problem;
    int threads;
    Phasor *sums;
    FoldPlan plan;
    Real *samples;
    int filled_rows;
} CpuFolds;

// False if memory ran out.
bool cpu_folds_create(CpuFolds *folds, const Problem *problem, int threads, Pool *pool);
// Fills the next row of samples.
void cpu_folds_sample(CpuFolds *folds, const State *state);
// Folds the filled rows into the sums. `twiddles` are those of the first of them.
void cpu_folds_flush(CpuFolds *folds, const Phasor *twiddles);
