// Running Fourier sums: a block a DftJob, whose threads take its sites in turns.
#include "cuda/launchers.cuh"

namespace {

constexpr int64_t MOST_FREQUENCY_GROUPS = 32;
// A thread takes more than one site only if there are still enough jobs to fill a GPU.
constexpr int64_t JOBS_A_MULTIPROCESSOR = 32, MOST_TURNS = 16;

__global__ void take_samples(const __grid_constant__ FieldView view,
                             const DftJob *__restrict__ jobs, Real *__restrict__ row) {
    const DftJob &job = jobs[blockIdx.x];
#pragma unroll 4
    for (int64_t cell = job.from + threadIdx.x; cell < job.to; cell += DFT_JOB_CELLS) {
        row[job.first_sample + cell] = job_sample(&view.problem, &view.state, &job, cell);
    }
}

// The grid's rows share out the frequencies.
__global__ void accumulate_samples(DftPlan plan, const Real *__restrict__ samples, int row_count,
                                   const Phasor *__restrict__ dft_phases, size_t phases_a_row,
                                   Phasor *__restrict__ sums) {
    const DftJob &job = plan.jobs[blockIdx.x];
    const DftRegion &region = job.region;
    for (int64_t cell = job.from + threadIdx.x; cell < job.to; cell += DFT_JOB_CELLS) {
        for (size_t k = blockIdx.y; k < region.frequency_count; k += gridDim.y) {
            Phasor &stored = sums[region.first_sum + k * job.map.count + cell];
            Phasor sum = stored;
#pragma unroll 4
            for (int row = 0; row < row_count; row++) {
                sum = accumulated(sum, samples[row * plan.row_length + job.first_sample + cell],
                                  dft_phases[row * phases_a_row + region.first_frequency + k]);
            }
            stored = sum;
        }
    }
}

__global__ void project_slices(const Phasor *__restrict__ sums, const SumSlice *slices,
                               size_t count, DftProjection *projections) {
    const auto k = (size_t)flat_index();
    if (k < count) {
        projections[k] = project_slice(sums, slices[k]);
    }
}

} // namespace

int64_t dft_job_cells(const Problem &host, GpuLimits limits) {
    const int64_t enough = limits.multiprocessors * JOBS_A_MULTIPROCESSOR;
    const int64_t turns = (int64_t)dft_total_sites(&host) / (enough * DFT_JOB_CELLS);
    return DFT_JOB_CELLS * index_min(index_max(turns, 1), MOST_TURNS);
}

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

void launch_sum_projection(CudaDevice &device, const Phasor *sums, const SumSlice *slices,
                           size_t count, DftProjection *projections) {
    device.launch(project_slices, flat_blocks((int64_t)count), FLAT_THREADS, sums, slices, count,
                  projections);
}
