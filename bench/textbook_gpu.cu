#include "gpu_timing.cuh"

namespace {

template <void UPDATE(Textbook, int64_t), int FIRST>
__global__ void update(Textbook grid) {
    const int64_t i = flat_index(), j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= FIRST && j >= FIRST && i < grid.n - 1 && j < grid.n - 1) {
        UPDATE(grid, j * grid.n + i);
    }
}

} // namespace

double textbook_on_gpu(Textbook host, int steps) {
    CudaDevice device(0);
    const size_t count = host.n * host.n;
    const auto copy_of = [&](const Real *array) {
        return const_cast<Real *>(device.upload(array, count));
    };
    const Textbook grid = {host.n, copy_of(host.hx), copy_of(host.hy), copy_of(host.dz),
                           copy_of(host.ez)};
    const dim3 blocks = cell_blocks(grid.n, grid.n);
    const auto take_steps = [&](int step_count) {
        for (int step = 0; step < step_count; step++) {
            device.launch(update<textbook_hx, 0>, blocks, cell_threads(), grid);
            device.launch(update<textbook_hy, 0>, blocks, cell_threads(), grid);
            device.launch(update<textbook_dz, 1>, blocks, cell_threads(), grid);
            device.launch(update<textbook_ez, 0>, blocks, cell_threads(), grid);
        }
    };
    take_steps(1); // loads the kernels
    const double seconds = seconds_for(device, [&] { take_steps(steps - 1); });
    const double download =
        seconds_for(device, [&] { device.copy_out(host.ez, grid.ez, count * sizeof(Real)); });
    return std::isnan(download) ? NAN : seconds * steps / (steps - 1);
}
