// Running Fourier sums: a block a DftJob, and a thread a cell.
#include "cuda/launchers.cuh"

namespace {

constexpr int64_t MOST_FREQUENCY_GROUPS = 32;

__global__ void take_samples(const __grid_constant__ FieldView view, const DftJob *jobs,
                             Real *row) {
    const DftJob &job = jobs[blockIdx.x];
    const int64_t cell = job.from + threadIdx.x;
    if (cell < job.to) {
        row[job.first_sample + cell] = job_sample(&view.problem, &view.state, &job, cell);
    }
}

// The grid's rows share out the frequencies.
__global__ void accumulate_samples(DftPlan plan, const Real *samples, int row_count,
                                   const Phasor *dft_phases, size_t phases_a_row, Phasor *sums) {
    const DftJob &job = plan.jobs[blockIdx.x];
    const DftRegion &region = job.region;
    const int64_t cell = job.from + threadIdx.x;
    for (size_t k = blockIdx.y; k < region.frequency_count && cell < job.to; k += gridDim.y) {
        Phasor &stored = sums[region.first_sum + k * job.map.count + cell];
        Phasor sum = stored;
        for (int row = 0; row < row_count; row++) {
            sum = accumulated(sum, samples[row * plan.row_length + job.first_sample + cell],
                              dft_phases[row * phases_a_row + region.first_frequency + k]);
        }
        stored = sum;
    }
}

} // namespace

void launch_sampling(CudaDevice &device, const FieldView &view, const DftPlan &plan, Real *row) {
    device.launch(take_samples, (unsigned)plan.job_count, DFT_JOB_CELLS, view, plan.jobs, row);
}

void launch_dft_accumulation(CudaDevice &device, const Problem &problem, const DftPlan &plan,
                             const Real *samples, int row_count, const Phasor *dft_phases,
                             Phasor *sums) {
    if (row_count == 0 || plan.row_length == 0) {
        return;
    }
    const int64_t mean_frequencies =
        divide_up((int64_t)problem.sum_count, (int64_t)plan.row_length);
    const dim3 blocks((unsigned)plan.job_count,
                      (unsigned)index_min(mean_frequencies, MOST_FREQUENCY_GROUPS));
    device.launch(accumulate_samples, blocks, DFT_JOB_CELLS, plan, samples, row_count, dft_phases,
                  problem.frequency_count, sums);
}
