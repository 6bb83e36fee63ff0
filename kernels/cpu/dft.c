#include "cpu/dft.h"

#include <string.h>

#include "cpu/processor.h"
#include "cpu/workers.h"

enum { DFT_LANES = 32 }; // independent sums, enough to hide the latency of an FMA

typedef struct {
    const CpuDft *folds;
    const State *state;
    const Phasor *dft_phases;
} Work;

bool cpu_dft_create(CpuDft *folds, const Problem *problem, int threads, Pool *pool) {
    const DftPlan plan = dft_plan_create(problem, pool);
    *folds = (CpuDft){.problem = problem, .threads = threads, .plan = plan};
    folds->sums = pool_allocate(pool, problem->sum_count, sizeof(Phasor));
    // The last lanes of the last job read past its cells.
    folds->samples =
        pool_allocate(pool, plan.row_length * plan.row_count + DFT_LANES, sizeof(Real));
    return !pool->failed;
}

// How many of a job's cells, from `cell` on, follow one another in a row of the lattice, and the
// element of the first. None if that one lies past the lattice.
static int64_t cells_in_row(const Lattice *lattice, const DftJob *job, int64_t cell,
                            int64_t *first) {
    const Box box = box_solid(lattice, job->transform.box);
    Triple place = linear_map_split(&job->map, cell);
    for (Axis axis = AXIS_X; axis < lattice_axes(lattice); axis++) {
        place.at[axis] += box.from[axis];
        if (place.at[axis] < 0 || place.at[axis] >= lattice->count[axis]) {
            return 0;
        }
    }
    *first = lattice_element(lattice, place.at[AXIS_X], place.at[AXIS_Y], place.at[AXIS_Z]);
    const int64_t end = index_min(box.to[AXIS_X], lattice->count[AXIS_X]);
    return index_min(end - place.at[AXIS_X], job->to - cell);
}

SIMD_CLONES static void sample_job(const void *context, int64_t index, int worker) {
    (void)worker;
    const Work *work = context;
    const CpuDft *folds = work->folds;
    const Problem *problem = folds->problem;
    const DftJob *job = &folds->plan.jobs[index];
    const Real *inverse_material = problem->inverse_material[job->transform.slot];
    const Real *flux = work->state->array[job->transform.slot];
    Real *samples =
        folds->samples + folds->filled_rows * folds->plan.row_length + job->first_sample;
    for (int64_t cell = job->from; cell < job->to;) {
        int64_t first = 0;
        const int64_t count = cells_in_row(&problem->lattice, job, cell, &first);
        if (count == 0) {
            samples[cell] = job_sample(problem, work->state, job, cell);
        } else if (inverse_material) {
#pragma omp simd
            for (int64_t c = 0; c < count; c++) {
                samples[cell + c] = inverse_material[first + c] * flux[first + c];
            }
        } else {
            memcpy(samples + cell, flux + first, (size_t)count * sizeof(Real));
        }
        cell += index_max(count, 1);
    }
}

void cpu_dft_sample(CpuDft *folds, const State *state) {
    const Work work = {.folds = folds, .state = state};
    run_jobs(sample_job, &work, folds->plan.job_count,
             workers_for(folds->threads, 4 * (int64_t)folds->plan.row_length));
    folds->filled_rows++;
}

SHARED_INLINE void accumulate_lanes(const CpuDft *folds, const Real *samples,
                                    const Phasor *dft_phases, Phasor *sums, int64_t count) {
    double re[DFT_LANES] = {0}, im[DFT_LANES] = {0};
#pragma omp simd
    for (int64_t c = 0; c < count; c++) {
        re[c] = sums[c].re;
        im[c] = sums[c].im;
    }
    for (int row = 0; row < folds->filled_rows; row++) {
        const Phasor dft_phase = dft_phases[row * folds->problem->frequency_count];
        const Real *sample = samples + row * folds->plan.row_length;
#pragma omp simd simdlen(DFT_LANES / 2)
        for (int c = 0; c < DFT_LANES; c++) {
            const Phasor sum = folded((Phasor){re[c], im[c]}, sample[c], dft_phase);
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
    const Work *work = context;
    const CpuDft *folds = work->folds;
    const DftJob *job = &folds->plan.jobs[index];
    const DftRegion *transform = &job->transform;
    for (size_t k = 0; k < transform->frequency_count; k++) {
        Phasor *sums = folds->sums + transform->first_sum + k * job->map.count;
        for (int64_t cell = job->from; cell < job->to; cell += DFT_LANES) {
            accumulate_lanes(folds, folds->samples + job->first_sample + cell,
                             work->dft_phases + transform->first_frequency + k, sums + cell,
                             index_min(DFT_LANES, job->to - cell));
        }
    }
}

void cpu_dft_flush(CpuDft *folds, const Phasor *dft_phases) {
    const Work work = {.folds = folds, .dft_phases = dft_phases};
    const int64_t updates = (int64_t)folds->problem->sum_count * folds->filled_rows;
    run_jobs(accumulate_job, &work, updates > 0 ? folds->plan.job_count : 0,
             workers_for(folds->threads, updates));
    folds->filled_rows = 0;
}
