#include "cpu/dft.h"

#include "cpu/processor.h"
#include "cpu/workers.h"

enum {
    JOBS_A_THREAD = 64,
    MOST_JOB_SITES = 8192,
    CACHED_SAMPLES = 1 << 23, // more than this leave the cache before they are accumulated
};

typedef struct {
    const CpuDft *dft;
    const State *state;
    const Phasor *dft_phases;
} DftWork;

bool cpu_dft_create(CpuDft *dft, const Problem *problem, const BackendOptions *options,
                    Pool *pool) {
    const int64_t share = (int64_t)dft_total_sites(problem) / options->threads / JOBS_A_THREAD;
    const int64_t job_sites = index_min(round_up(share + 1, DFT_JOB_CELLS), MOST_JOB_SITES);
    const DftPlan plan = dft_plan_create(problem, job_sites, options->dft_rows, pool);
    *dft = (CpuDft){.problem = problem,
                    .loops = cpu_loops(options->vector_bytes),
                    .threads = options->threads,
                    .plan = plan};
    dft->sums = pool_allocate(pool, problem->sum_count, sizeof(Phasor));
    dft->samples =
        pool_allocate(pool, plan.row_length * plan.row_count + DFT_SPARE_SAMPLES, sizeof(Real));
    return !pool->failed;
}

// Samples `count` sites of a region from `first` on, which all lie in one row.
static void sample_row(const DftWork *work, const DftRegion *region, CellIndex first, int64_t count,
                       Real *samples) {
    const CpuDft *dft = work->dft;
    const Problem *problem = dft->problem;
    const Lattice *lattice = &problem->lattice;
    int64_t at[AXES_3D] = {0};
    for (Axis axis = AXIS_Y; axis < lattice_axes(lattice); axis++) {
        at[axis] = lattice_wrap(lattice, axis, dft_index(problem, region, axis, first.at[axis]));
        if (at[axis] < 0) {
            return; // the samples stay zero
        }
    }
    const Real *row =
        work->state->array[region->slot] + lattice_element(lattice, 0, at[AXIS_Y], at[AXIS_Z]);
    for (int64_t n = 0, length; n < count; n += length) {
        const int64_t i =
            lattice_wrap(lattice, AXIS_X, dft_index(problem, region, AXIS_X, first.at[AXIS_X] + n));
        const bool alone = i < 0 || region->thinned[AXIS_X].count > 0;
        length = alone ? 1 : index_min(count - n, lattice->count[AXIS_X] - i);
        if (length == 1) {
            samples[n] = i < 0 ? 0 : row[i];
        } else if (dft->plan.row_length * dft->plan.row_count > CACHED_SAMPLES) {
            stream_copy(samples + n, row + i, (size_t)length * sizeof(Real));
        } else {
            memcpy(samples + n, row + i, (size_t)length * sizeof(Real));
        }
    }
}

static void sample_job(const void *context, int64_t index, int worker) {
    (void)worker;
    const DftWork *work = context;
    const CpuDft *dft = work->dft;
    const DftJob *job = &dft->plan.jobs[index];
    Real *samples = dft->samples + dft->filled_rows * dft->plan.row_length + job->first_sample;
    for (int64_t site = job->from, count; site < job->to; site += count) {
        const CellIndex first = linear_map_split(&job->map, site);
        count = index_min(job->map.width.divisor - first.at[AXIS_X], job->to - site);
        sample_row(work, &job->region, first, count, samples + site);
    }
    finish_streaming();
}

void cpu_dft_sample(CpuDft *dft, const State *state) {
    const DftWork work = {.dft = dft, .state = state};
    run_jobs(sample_job, &work, dft->plan.job_count,
             workers_for(dft->threads, 4 * (int64_t)dft->plan.row_length));
    dft->filled_rows++;
}

static void accumulate_job(const void *context, int64_t index, int worker) {
    (void)worker;
    const DftWork *work = context;
    const CpuDft *dft = work->dft;
    const DftJob *job = &dft->plan.jobs[index];
    DftBlock block = {.sums = dft->sums + job->region.first_sum + job->from,
                      .sample_stride = dft->plan.row_length,
                      .phase_stride = dft->problem->frequency_count,
                      .sum_stride = (size_t)job->map.count,
                      .site_count = job->to - job->from,
                      .frequency_count = job->region.frequency_count};
    for (int row = 0; row < dft->filled_rows; row += block.row_count) {
        block.samples = dft->samples + row * block.sample_stride + job->first_sample + job->from;
        block.dft_phases =
            work->dft_phases + row * block.phase_stride + job->region.first_frequency;
        block.row_count = (int)index_min(dft->filled_rows - row, DFT_ROWS_AT_ONCE);
        dft->loops->dft_block(&block);
    }
}

void cpu_dft_flush(CpuDft *dft, const Phasor *dft_phases) {
    const DftWork work = {.dft = dft, .dft_phases = dft_phases};
    const int64_t updates = (int64_t)dft->problem->sum_count * dft->filled_rows;
    run_jobs(accumulate_job, &work, updates > 0 ? dft->plan.job_count : 0,
             workers_for(dft->threads, updates));
    dft->filled_rows = 0;
}
