// Running Fourier sums. A pass over memory ends at each fold, and the transforms' fields are then
// copied into a row of samples. Several rows are folded at once, in order, so that the sums, which
// are far larger, cross the memory bus less often.
#pragma once

#include "common/state.h"
#include "core/backend.h"

typedef struct {
    int steps;
    bool folds; // whether a fold follows it
} Pass;

// The pass of at most `depth` steps that follows the first `done` steps of a batch.
SHARED_INLINE Pass next_pass(const Batch *batch, int64_t done, int depth) {
    int64_t to_fold = INT64_MAX;
    if (batch->twiddles) {
        to_fold = done < batch->first_fold
                      ? batch->first_fold - done
                      : batch->fold_stride - (done - batch->first_fold) % batch->fold_stride;
    }
    const int64_t steps = index_min(index_min(depth, batch->steps - done), to_fold);
    const Pass pass = {(int)steps, steps == to_fold};
    return pass;
}

SHARED_INLINE int64_t batch_fold_count(const Batch *batch) {
    const bool any = batch->twiddles && batch->steps >= batch->first_fold;
    return any ? 1 + (batch->steps - batch->first_fold) / batch->fold_stride : 0;
}

// A row holds the boxes of all transforms, one after another.
SHARED_INLINE size_t sample_row_length(const Problem *problem) {
    size_t length = 0;
    for (size_t t = 0; t < problem->transform_count; t++) {
        length += (size_t)box_area(&problem->transforms[t].box);
    }
    return length;
}

// How many rows are gathered before they are folded.
SHARED_INLINE int sample_row_count(size_t row_length) {
    const int64_t most_rows = 32, most_samples = 1 << 23;
    return (int)index_max(1, index_min(most_rows, most_samples / ((int64_t)row_length + 1)));
}

SHARED_INLINE Real transform_sample(const Problem *problem, const State *state,
                                    const Transform *transform, int64_t column, int64_t row) {
    return field_anywhere(problem, state, transform->slot, transform->box.from[AXIS_X] + column,
                          transform->box.from[AXIS_Y] + row);
}

SHARED_INLINE Phasor folded(Phasor sum, Real sample, Phasor twiddle) {
    const Phasor next = {fma((double)sample, twiddle.re, sum.re),
                         fma((double)sample, twiddle.im, sum.im)};
    return next;
}
