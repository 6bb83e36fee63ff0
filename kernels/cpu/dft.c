#include "cpu/dft.h"

#include <string.h>

#include "cpu/processor.h"
#include "cpu/workers.h"

enum { DFT_LANES = 32 }; // independent sums, enough to hide the latency of an FMA

typedef struct {
    const CpuDft *dft;
    const State *state;
    const Phasor *dft_phases;
} DftWork;

bool cpu_dft_create(CpuDft *dft, const Problem *problem, int threads, int least_rows, Pool *pool) {
    const DftPlan plan = dft_plan_create(problem, DFT_JOB_CELLS, least_rows, pool);
    *dft = (CpuDft){.problem = problem, .threads = threads, .plan = plan};
    dft->sums = pool_allocate(pool, problem->sum_count, sizeof(Phasor));
    // The last lanes of the last job read past its cells.
    dft->samples = pool_allocate(pool, plan.row_length * plan.row_count + DFT_LANES, sizeof(Real));
    return !pool->failed;
}

// How many of a job's cells, from `cell` on, follow one another in a row of the lattice, and the
// element of the first. None if that one lies past the lattice.
static int64_t cells_in_row(const Problem *problem, const DftJob *job, int64_t cell,
                            int64_t *first) {
    const Lattice *lattice = &problem->lattice;
    CellIndex place = linear_map_split(&job->map, cell);
    for (Axis axis = AXIS_X; axis < lattice_axes(lattice); axis++) {
        place.at[axis] = dft_index(problem, &job->region, axis, place.at[axis]);
        if (place.at[axis] < 0 || place.at[axis] >= lattice->count[axis]) {
            return 0;
        }
    }
    *first = lattice_element(lattice, place.at[AXIS_X], place.at[AXIS_Y], place.at[AXIS_Z]);
    const int64_t end = index_min(job->region.box.to[AXIS_X], lattice->count[AXIS_X]);
    return index_min(end - place.at[AXIS_X], job->to - cell);
}

SIMD_CLONES static void sample_job(const void *context, int64_t index, int worker) {
    (void)worker;
    const DftWork *work = context;
    const CpuDft *dft = work->dft;
    const Problem *problem = dft->problem;
    const DftJob *job = &dft->plan.jobs[index];

    const Real *field = work->state->array[job->region.slot];
    Real *samples = dft->samples + dft->filled_rows * dft->plan.row_length + job->first_sample;
    for (int64_t cell = job->from; cell < job->to;) {
        int64_t first = 0;
        const int64_t count =
            job->region.thinned[AXIS_X].count > 0 ? 0 : cells_in_row(problem, job, cell, &first);
        if (count == 0) {
            samples[cell] = job_sample(problem, work->state, job, cell);
        } else {
            memcpy(samples + cell, field + first, (size_t)count * sizeof(Real));
        }
        cell += index_max(count, 1);
    }
}

void cpu_dft_sample(CpuDft *dft, const State *state) {
    const DftWork work = {.dft = dft, .state = state};
    run_jobs(sample_job, &work, dft->plan.job_count,
             workers_for(dft->threads, 4 * (int64_t)dft->plan.row_length));
    dft->filled_rows++;
}

SHARED_INLINE void accumulate_lanes(const CpuDft *dft, const Real *samples,
                                    const Phasor *dft_phases, Phasor *sums, int64_t count) {
    double re[DFT_LANES] = {0}, im[DFT_LANES] = {0};
#pragma omp simd
    for (int64_t c = 0; c < count; c++) {
        re[c] = sums[c].re;
        im[c] = sums[c].im;
    }
    for (int row = 0; row < dft->filled_rows; row++) {
        const Phasor dft_phase = dft_phases[row * dft->problem->frequency_count];
        const Real *sample = samples + row * dft->plan.row_length;
#pragma omp simd simdlen(DFT_LANES / 2)
        for (int c = 0; c < DFT_LANES; c++) {
            const Phasor sum = accumulated((Phasor){re[c], im[c]}, sample[c], dft_phase);
            re[c] = sum.re;
            im[c] = sum.im;
        }
    }
#pragma omp simd
    for (int64_t c = 0; c < count; c++) {
        sums[c].re = re[c];
        sums[c].im = im[c];
    }
}

SIMD_CLONES static void accumulate_job(const void *context, int64_t index, int worker) {
    (void)worker;
    const DftWork *work = context;
    const CpuDft *dft = work->dft;
    const DftJob *job = &dft->plan.jobs[index];
    const DftRegion *region = &job->region;
    for (size_t k = 0; k < region->frequency_count; k++) {
        Phasor *sums = dft->sums + region->first_sum + k * job->map.count;
        for (int64_t cell = job->from; cell < job->to; cell += DFT_LANES) {
            accumulate_lanes(dft, dft->samples + job->first_sample + cell,
                             work->dft_phases + region->first_frequency + k, sums + cell,
                             index_min(DFT_LANES, job->to - cell));
        }
    }
}

void cpu_dft_flush(CpuDft *dft, const Phasor *dft_phases) {
    const DftWork work = {.dft = dft, .dft_phases = dft_phases};
    const int64_t updates = (int64_t)dft->problem->sum_count * dft->filled_rows;
    run_jobs(accumulate_job, &work, updates > 0 ? dft->plan.job_count : 0,
             workers_for(dft->threads, updates));
    dft->filled_rows = 0;
}
