#include "cpu/folds.h"

#include "cpu/processor.h"
#include "cpu/workers.h"

enum { FOLD_LANES = 32 }; // independent sums, enough to hide the latency of an FMA

typedef struct {
    const CpuFolds *folds;
    const State *state;
    const Phasor *twiddles;
} Work;

bool cpu_folds_create(CpuFolds *folds, const Problem *problem, int threads, Pool *pool) {
    const FoldPlan plan = fold_plan_create(problem, pool);
    *folds = (CpuFolds){.problem = problem, .threads = threads, .plan = plan};
    folds->sums = pool_allocate(pool, problem->sum_count, sizeof(Phasor));
    // The last lanes of the last job read past its cells.
    folds->samples =
        pool_allocate(pool, plan.row_length * plan.row_count + FOLD_LANES, sizeof(Real));
    return !pool->failed;
}

static void sample_job(const void *context, int64_t index, int worker) {
    (void)worker;
    const Work *work = context;
    const CpuFolds *folds = work->folds;
    const FoldJob *job = &folds->plan.jobs[index];
    Real *samples =
        folds->samples + folds->filled_rows * folds->plan.row_length + job->first_sample;
    for (int64_t cell = job->from; cell < job->to; cell++) {
        samples[cell] = job_sample(folds->problem, work->state, job, cell);
    }
}

void cpu_folds_sample(CpuFolds *folds, const State *state) {
    const Work work = {.folds = folds, .state = state};
    run_jobs(sample_job, &work, folds->plan.job_count,
             workers_for(folds->threads, 4 * (int64_t)folds->plan.row_length));
    folds->filled_rows++;
}

SHARED_INLINE void fold_lanes(const CpuFolds *folds, const Real *samples, const Phasor *twiddles,
                              Phasor *sums, int64_t count) {
    double re[FOLD_LANES] = {0}, im[FOLD_LANES] = {0};
#pragma omp simd
    for (int64_t c = 0; c < count; c++) {
        re[c] = sums[c].re;
        im[c] = sums[c].im;
    }
    for (int row = 0; row < folds->filled_rows; row++) {
        const Phasor twiddle = twiddles[row * folds->problem->frequency_count];
        const Real *sample = samples + row * folds->plan.row_length;
#pragma omp simd simdlen(FOLD_LANES / 2)
        for (int c = 0; c < FOLD_LANES; c++) {
            const Phasor sum = folded((Phasor){re[c], im[c]}, sample[c], twiddle);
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

SIMD_CLONES static void fold_job(const void *context, int64_t index, int worker) {
    (void)worker;
    const Work *work = context;
    const CpuFolds *folds = work->folds;
    const FoldJob *job = &folds->plan.jobs[index];
    const Transform *transform = &job->transform;
    for (size_t k = 0; k < transform->frequency_count; k++) {
        Phasor *sums = folds->sums + transform->first_sum + k * job->map.count;
        for (int64_t cell = job->from; cell < job->to; cell += FOLD_LANES) {
            fold_lanes(folds, folds->samples + job->first_sample + cell,
                       work->twiddles + transform->first_frequency + k, sums + cell,
                       index_min(FOLD_LANES, job->to - cell));
        }
    }
}

void cpu_folds_flush(CpuFolds *folds, const Phasor *twiddles) {
    const Work work = {.folds = folds, .twiddles = twiddles};
    const int64_t updates = (int64_t)folds->problem->sum_count * folds->filled_rows;
    run_jobs(fold_job, &work, updates > 0 ? folds->plan.job_count : 0,
             workers_for(folds->threads, updates));
    folds->filled_rows = 0;
}
