// Running Fourier sums. A pass over memory ends at each fold, and the transforms' fields are then
// copied into a row of samples. Several rows are folded at once, in order, so that the sums, which
// are far larger, cross the memory bus less often.
#pragma once

#include "common/index_maps.h"
#include "common/state.h"
#include "core/backend.h"
#include "core/pool.h"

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

enum { FOLD_JOB_CELLS = 256 };

// A stretch of one transform's box, in the order of its sums.
typedef struct {
    Transform transform;
    LinearMap map; // of the whole box
    int64_t from, to;
    size_t first_sample; // of the whole box, in a row of samples
} FoldJob;

// A row of samples holds the boxes of all transforms, one after another.
typedef struct {
    const FoldJob *jobs;
    int64_t job_count;
    size_t row_length;
    int row_count; // how many are gathered before they are folded
} FoldPlan;

// Sets the pool's `failed` if memory ran out.
FoldPlan fold_plan_create(const Problem *problem, Pool *pool);

SHARED_INLINE Real job_sample(const Problem *problem, const State *state, const FoldJob *job,
                              int64_t cell) {
    const Transform *transform = &job->transform;
    const int64_t *corner = transform->box.from;
    const Triple place = linear_map_split(&job->map, cell);
    return field_anywhere(problem, state, transform->slot, corner[AXIS_X] + place.at[AXIS_X],
                          corner[AXIS_Y] + place.at[AXIS_Y], corner[AXIS_Z] + place.at[AXIS_Z]);
}

SHARED_INLINE Phasor folded(Phasor sum, Real sample, Phasor twiddle) {
    const Phasor next = {fma((double)sample, twiddle.re, sum.re),
                         fma((double)sample, twiddle.im, sum.im)};
    return next;
}
