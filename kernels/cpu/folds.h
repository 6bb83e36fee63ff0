#pragma once

#include "common/folds.h"
#include "core/pool.h"

// A stretch of one transform's box, in the order of its sums.
typedef struct {
    const Transform *transform;
    int64_t from, to;
    size_t first_sample; // of the whole box, in a row of samples
} FoldJob;

typedef struct {
    const Problem *problem;
    int threads;
    Phasor *sums;
    FoldJob *jobs;
    int64_t job_count;
    Real *samples;
    size_t row_length;
    int row_count, filled_rows;
} CpuFolds;

// False if memory ran out.
bool cpu_folds_create(CpuFolds *folds, const Problem *problem, int threads, Pool *pool);
// Fills the next row of samples.
void cpu_folds_sample(CpuFolds *folds, const State *state);
// Folds the filled rows into the sums. `twiddles` are those of the first of them.
void cpu_folds_flush(CpuFolds *folds, const Phasor *twiddles);
