// The running DFT. A pass over memory ends at each sample, and the regions' fields are then copied
// into a row. Several rows are accumulated at once, in order, so that the sums, which are far
// larger, cross the memory bus less often.
#pragma once

#include "cell/index_maps.h"
#include "cell/state.h"
#include "core/backend.h"
#include "core/pool.h"

typedef struct {
    int steps;
    bool sampled; // whether a DFT sample follows it
} StepPass;

// The pass of at most `depth` steps that follows the first `done` steps of a batch.
SHARED_INLINE StepPass next_pass(const Batch *batch, int64_t done, int depth) {
    int64_t to_sample = INT64_MAX;
    if (batch->dft_phases) {
        to_sample = done < batch->first_dft_step
                        ? batch->first_dft_step - done
                        : batch->dft_stride - (done - batch->first_dft_step) % batch->dft_stride;
    }
    const int64_t steps = index_min(index_min(depth, batch->steps - done), to_sample);
    const StepPass pass = {(int)steps, steps == to_sample};
    return pass;
}

enum { DFT_JOB_CELLS = 256 };

// A stretch of one region's sites, in the order of its sums.
typedef struct {
    DftRegion region;
    LinearMap map; // of all the region's sites
    int64_t from, to;
    size_t first_sample; // of the region, in a row of samples
    int64_t corner;      // the lattice's element at its first site; -1 if thinned or not within it
} DftJob;

// A row of samples holds the sites of all regions, one after another.
typedef struct {
    const DftJob *jobs;
    int64_t job_count;
    size_t row_length;
    int row_count; // how many are gathered before they are accumulated
} DftPlan;

// Jobs have up to `job_cells` sites. Sets the pool's `failed` if memory ran out.
DftPlan dft_plan_create(const Problem *problem, int64_t job_cells, int least_rows, Pool *pool);

SHARED_INLINE Real job_sample(const Problem *problem, const State *state, const DftJob *job,
                              int64_t cell) {
    const DftRegion *region = &job->region;
    const CellIndex place = linear_map_split(&job->map, cell);
    const int64_t i = place.at[AXIS_X], j = place.at[AXIS_Y], k = place.at[AXIS_Z];
    if (job->corner >= 0) {
        return state
            ->array[region->slot][job->corner + lattice_element(&problem->lattice, i, j, k)];
    }
    return field_anywhere(problem, state, region->slot, dft_index(problem, region, AXIS_X, i),
                          dft_index(problem, region, AXIS_Y, j),
                          dft_index(problem, region, AXIS_Z, k));
}

SHARED_INLINE Phasor accumulated(Phasor sum, Real sample, Phasor dft_phase) {
    const Phasor next = {fma((double)sample, dft_phase.re, sum.re),
                         fma((double)sample, dft_phase.im, sum.im)};
    return next;
}
