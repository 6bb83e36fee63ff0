// Kernels that only move data, beside a plain copy.
#include <cstdio>
#include <vector>

#include "cuda/quad.cuh"
#include "gpu_timing.cuh"

extern "C" {
#include "benchmarks.h"
}

namespace {

constexpr int WIDTH = 1920, HEIGHT = 1080;

__global__ void copy_flat(Real *from, Real *to) {
    quad_at(to, QUAD * flat_index()) = quad_at(from, QUAD * flat_index());
}

__global__ void copy_by_linear_map(Lattice lattice, LinearMap map, Real *from, Real *to) {
    const CellIndex place = linear_map_split(&map, flat_index());
    const int64_t at =
        lattice_element(&lattice, QUAD * place.at[AXIS_X], place.at[AXIS_Y], place.at[AXIS_Z]);
    quad_at(to, at) = quad_at(from, at);
}

__global__ void copy_by_slice_map(Lattice lattice, SliceMap map, Real *from, Real *to) {
    const CellIndex block =
        linear_map_split(&map.blocks, slice_map_block(&map, blockIdx.x, blockIdx.y));
    const int64_t at =
        lattice_element(&lattice, QUAD * (block.at[AXIS_X] * blockDim.x + threadIdx.x),
                        block.at[AXIS_Y] * blockDim.y + threadIdx.y, block.at[AXIS_Z]);
    quad_at(to, at) = quad_at(from, at);
}

// A value that tells its cell from those around it.
Real label_of(int64_t at) {
    constexpr int64_t PRIME = 1000003;
    return (Real)(at % PRIME);
}

Real *upload_labels(CudaDevice &device, int64_t count) {
    std::vector<Real> labels(count);
    for (int64_t at = 0; at < count; at++) {
        labels[at] = label_of(at);
    }
    return const_cast<Real *>(device.upload(labels.data(), labels.size()));
}

template <class Element>
std::vector<Element> download(CudaDevice &device, const Element *values, int64_t count) {
    std::vector<Element> host(count);
    seconds_for(device, [&] { device.copy_out(host.data(), values, count * sizeof(Element)); });
    return host;
}

} // namespace

double gpu_copy_bandwidth(void) {
    constexpr int64_t COUNT = 1 << 27;
    CudaDevice device(0);
    Real *from = upload_labels(device, COUNT), *to = device.zeros<Real>(COUNT);
    return 2.0 * sizeof(Real) * COUNT / mean_seconds_for(device, [&] {
               device.launch(copy_flat, flat_blocks(COUNT / QUAD), FLAT_THREADS, from, to);
           });
}

double gpu_staging_seconds(size_t bytes) {
    CudaDevice device(0);
    char *on_device = device.zeros<char>(bytes);
    void *pinned = nullptr;
    device.check(cudaMallocHost(&pinned, bytes));
    const double seconds = mean_seconds_for(device, [&] {
        device.copy_out(pinned, on_device, bytes);
        device.copy_in(on_device, pinned, bytes);
    });
    cudaFreeHost(pinned);
    return seconds;
}

// The cube's side is a multiple of a block's.
Status bench_index_maps(const Trial *trial, Report *report) {
    const int64_t n = trial->cells, count = n * n * n;
    const double copy_seconds = 2.0 * sizeof(Real) * (double)count / gpu_copy_bandwidth();
    CudaDevice device(0);
    FieldView cube = {};
    const Lattice lattice = cube.problem.lattice = {{n, n, n}, n, {}};
    Real *from = cube.state.array[SLOT_HX] = upload_labels(device, count);
    bool right = true;
    const auto compare = [&](const char *name, bool turned, auto copy_to) {
        Real *to = device.zeros<Real>(count);
        printf("%s %.0f%%, ", name,
               100 * copy_seconds / mean_seconds_for(device, [&] { copy_to(to); }));
        const std::vector<Real> copy = download(device, to, count);
        for (int64_t at = 0; at < count; at++) {
            right &=
                copy[at] ==
                label_of(turned ? lattice_element(&lattice, at / n / n, at / n % n, at % n) : at);
        }
    };
    compare("linear map", false, [&](Real *to) {
        device.launch(copy_by_linear_map, flat_blocks(count / QUAD), FLAT_THREADS, lattice,
                      linear_map_create(n / QUAD, n, n), from, to);
    });
    compare("slice map", false, [&](Real *to) {
        const SliceMap map = slice_map_create(n / QUAD / CELL_COLUMNS, n / CELL_ROWS, n);
        device.launch(copy_by_slice_map, slice_blocks(map), cell_threads(), lattice, map, from, to);
    });
    compare("x-z transpose", true, [&](Real *to) {
        launch_excerpt(
            device, cube,
            {SHOW_FIELD, SLOT_HX, 1, {{0, 0, 0}, {n, n, n}}, {AXIS_Z, AXIS_Y, AXIS_X}, {}}, to);
    });
    printf("of a copy's speed");
    return right ? device.finish(report) : report_failure(report, "a copy differs from its source");
}

// The field is i + 2 j, which means and interpolation keep exactly, away from the edges.
Status bench_picture(const Trial *trial, Report *report) {
    const int64_t n = trial->cells, block = divide_up(n, HEIGHT);
    std::vector<Real> field(n * n);
    for (int64_t j = 0, at = 0; j < n; j++) {
        for (int64_t i = 0; i < n; i++) {
            field[at++] = (Real)(i + 2 * j);
        }
    }
    const double bandwidth = gpu_copy_bandwidth(), side = (double)n, pixel = side / HEIGHT;
    CudaDevice device(0);
    FieldView plane = {};
    plane.problem.lattice = {{n, n}, n, {}};
    plane.state.array[SLOT_EZ] = const_cast<Real *>(device.upload(field.data(), field.size()));
    const PictureRequest request = {SHOW_FIELD,
                                    SLOT_EZ,
                                    1,
                                    AXIS_Z,
                                    0,
                                    {{0, 0}, {n, n}},
                                    block,
                                    REDUCE_MEAN,
                                    WIDTH,
                                    HEIGHT,
                                    {-0.5 * side, 0.4 * side},
                                    {0.8 * pixel, 0.6 * pixel},
                                    {0.6 * pixel, -0.8 * pixel},
                                    {(double)block, (double)block},
                                    {side - (double)block, side - (double)block},
                                    {},
                                    {}};
    auto *blocks =
        device.zeros<float>(block_count(&request, AXIS_X) * block_count(&request, AXIS_Y));
    auto *pixels = device.zeros<float>(WIDTH * HEIGHT);
    const double seconds = mean_seconds_for(device, [&] {
        launch_coarsening(device, plane, request, blocks);
        launch_rotation(device, request, blocks, pixels);
    });
    const int column = WIDTH / 2, row = HEIGHT / 2;
    const auto place = [&](Axis axis) {
        return request.corner[axis] + column * request.across[axis] + row * request.down[axis];
    };
    const double error = download(device, pixels, WIDTH * HEIGHT)[row * WIDTH + column] -
                         place(AXIS_X) - 2 * place(AXIS_Y);
    printf("%8.3f ms to coarsen and rotate: %.0f%% of a copy, for the bytes read", 1e3 * seconds,
           100 * sizeof(Real) * side * side / seconds / bandwidth);
    return fabs(error) < 0.01 ? device.finish(report) : report_failure(report, "a pixel is wrong");
}
