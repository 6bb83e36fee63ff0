// Running Fourier sums: a block a FoldJob, and a thread a cell.
#include "cuda/launchers.cuh"

namespace {

constexpr int64_t MOST_FREQUENCY_GROUPS = 32;

__global__ void take_samples(const __grid_constant__ Subject subject, const FoldJob *jobs,
                             Real *row) {
    const FoldJob &job = jobs[blockIdx.x];
    const int64_t cell = job.from + threadIdx.x;
    if (cell < job.to) {
        row[job.first_sample + cell] = job_sample(&subject.problem, &subject.state, &job, cell);
    }
}

// The grid's rows share out the frequencies.
__global__ void fold_samples(FoldPlan plan, const Real *samples, int row_count,
                             const Phasor *twiddles, size_t twiddles_a_row, Phasor *sums) {
    const FoldJob &job = plan.jobs[blockIdx.x];
    const Transform &transform = job.transform;
    const int64_t cell = job.from + threadIdx.x;
    for (size_t k = blockIdx.y; k < transform.frequency_count && cell < job.to; k += gridDim.y) {
        Phasor &stored = sums[transform.first_sum + k * job.map.count + cell];
        Phasor sum = stored;
        for (int row = 0; row < row_count; row++) {
            sum = folded(sum, samples[row * plan.row_length + job.first_sample + cell],
                         twiddles[row * twiddles_a_row + transform.first_frequency + k]);
        }
        stored = sum;
    }
}

} // namespace

void launch_sampling(Device &device, const Subject &subject, const FoldPlan &plan, Real *row) {
    device.launch(take_samples, (unsigned)plan.job_count, FOLD_JOB_CELLS, subject, plan.jobs, row);
}

void launch_folding(Device &device, const Problem &problem, const FoldPlan &plan,
                    const Real *samples, int row_count, const Phasor *twiddles, Phasor *sums) {
    if (row_count == 0 || plan.row_length == 0) {
        return;
    }
    const int64_t mean_frequencies =
        divide_up((int64_t)problem.sum_count, (int64_t)plan.row_length);
    const dim3 blocks((unsigned)plan.job_count,
                      (unsigned)index_min(mean_frequencies, MOST_FREQUENCY_GROUPS));
    device.launch(fold_samples, blocks, FOLD_JOB_CELLS, plan, samples, row_count, twiddles,
                  problem.frequency_count, sums);
}
