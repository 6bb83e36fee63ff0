// The tiles of graded grids have a file of their own, so that both kernels compile side by side.
#include "cuda/tile_kernel.cuh"

void launch_graded_tiles(CudaDevice &device, const TileJob *jobs, size_t count) {
    launch_tile_kernel<true>(device, jobs, count);
}
