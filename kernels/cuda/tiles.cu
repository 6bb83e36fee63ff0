// Launches the tiles of uniform grids, and tabulates the currents for all.
#include "cuda/tile_kernel.cuh"

namespace {

// Once for many steps, so that a tile's step waits for one load a current.
__global__ void tabulate_injections(const __grid_constant__ JobRows<InjectionJob> runs) {
    const InjectionJob &job = runs.mine();
    if (flat_index() < job.count) {
        const Problem &problem = job.pass->problem;
        const size_t step = flat_index() / problem.current_count;
        job.injections[flat_index()] = current_value(&problem, flat_index() % problem.current_count,
                                                     job.signals + step * problem.signal_count);
    }
}

} // namespace

void launch_injections(CudaDevice &device, const InjectionJob *jobs, size_t count) {
    launch_jobs(device, tabulate_injections, FLAT_THREADS, jobs, count);
}

void launch_tiles(CudaDevice &device, const TileJob *jobs, size_t count) {
    launch_tile_kernel<false>(device, jobs, count);
}
