#include "cuda/device.cuh"

extern "C" {
#include "core/clock.h"
#include "textbook.h"
}

namespace {

template <void UPDATE(Textbook, int64_t), int FIRST>
__global__ void update(Textbook grid) {
    const int64_t i = flat_index(), j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= FIRST && j >= FIRST && i < grid.n - 1 && j < grid.n - 1) {
        UPDATE(grid, j * grid.n + i);
    }
}

// The seconds that the GPU takes for the work that `enqueue` gives it, or NAN.
template <class Work>
double seconds_for(Device &device, Work enqueue) {
    Report report = {};
    device.finish(&report);
    const double start = clock_seconds();
    enqueue();
    const bool done = device.finish(&report) == STATUS_OK;
    const double seconds = clock_seconds() - start;
    report_free(&report);
    return done ? seconds : NAN;
}

struct alignas(16) Chunk {
    float values[4];
};

__global__ void copy(const Chunk *from, Chunk *to) {
    to[flat_index()] = from[flat_index()];
}

} // namespace

double textbook_on_gpu(Textbook host, int steps) {
    Device device(0);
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

double gpu_copy_bandwidth(void) {
    constexpr int64_t CHUNKS = 1 << 25, COPIES = 50;
    Device device(0);
    Chunk *from = device.zeros<Chunk>(CHUNKS), *to = device.zeros<Chunk>(CHUNKS);
    const auto copy_once = [&] {
        device.launch(copy, flat_blocks(CHUNKS), FLAT_THREADS, from, to);
    };
    copy_once();
    return 2.0 * sizeof(Chunk) * CHUNKS * COPIES / seconds_for(device, [&] {
               for (int k = 0; k < COPIES; k++) {
                   copy_once();
               }
           });
}
