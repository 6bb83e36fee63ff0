// Coarsens the field by block reductions, and rotates the blocks into pixels.
#include <cub/block/block_reduce.cuh>

#include "cuda/launchers.cuh"

namespace {

// Threads across a block of cells, and up it. Smaller blocks take one thread each.
constexpr int REDUCING_COLUMNS = 16, REDUCING_ROWS = 4;

// Reduces every few cells of a block, from an offset on.
__device__ Real reduce_cells(const Subject &subject, const PictureRequest &request,
                             const Box &cells, dim3 offset, dim3 stride) {
    const int64_t corner = cell_index(&subject.problem, cells.from[AXIS_X], cells.from[AXIS_Y]);
    const auto width = (unsigned)box_extent(&cells, AXIS_X);
    const auto height = (unsigned)box_extent(&cells, AXIS_Y);
    Real reduction = 0;
    for (unsigned y = offset.y; y < height; y += stride.y) {
        for (unsigned x = offset.x; x < width; x += stride.x) {
            const int64_t at = corner + cell_index(&subject.problem, x, y);
            const Real value = cell_shown(&subject, request.show, request.slot, at);
            reduction = reduced(request.reduce, reduction, (Real)request.scale * value);
        }
    }
    return reduction;
}

// A block of threads a block of cells.
__global__ void coarsen_large(const __grid_constant__ Subject subject,
                              const __grid_constant__ Gather gather, float *blocks) {
    using BlockReduce = cub::BlockReduce<Real, REDUCING_COLUMNS * REDUCING_ROWS>;
    __shared__ typename BlockReduce::TempStorage storage;
    const PictureRequest &request = gather.request;
    const auto columns = (unsigned)gather.block_count[AXIS_X];
    const Box cells = block_cells(&request, blockIdx.x % columns, blockIdx.x / columns);
    const dim3 offset(threadIdx.x % REDUCING_COLUMNS, threadIdx.x / REDUCING_COLUMNS);
    const Real mine =
        reduce_cells(subject, request, cells, offset, dim3(REDUCING_COLUMNS, REDUCING_ROWS));
    const Reduce reduce = request.reduce;
    const Real all = BlockReduce(storage).Reduce(
        mine, [reduce](Real a, Real b) { return reduced(reduce, a, b); });
    if (threadIdx.x == 0) { // the only thread that has the result
        blocks[blockIdx.x] = block_value(&request, &cells, all);
    }
}

__global__ void coarsen_small(const __grid_constant__ Subject subject,
                              const __grid_constant__ Gather gather, float *blocks) {
    const int64_t columns = gather.block_count[AXIS_X];
    for_my_cells(columns, gather.block_count[AXIS_Y], [&](int64_t column, int64_t row) {
        const Box cells = block_cells(&gather.request, column, row);
        const Real all = reduce_cells(subject, gather.request, cells, dim3(0, 0), dim3(1, 1));
        blocks[row * columns + column] = block_value(&gather.request, &cells, all);
    });
}

__global__ void rotate_blocks(const __grid_constant__ Gather gather, const float *blocks,
                              float *pixels) {
    const int width = gather.request.width;
    for_my_cells(width, gather.request.height, [&](int64_t column, int64_t row) {
        pixels[row * width + column] = pixel_value(&gather, blocks, (int)column, (int)row);
    });
}

} // namespace

void launch_coarsening(Device &device, const Subject &subject, const PictureRequest &request,
                       float *blocks) {
    const Gather gather = gather_for(&request);
    const int64_t columns = gather.block_count[AXIS_X], rows = gather.block_count[AXIS_Y];
    if (request.block >= REDUCING_COLUMNS) {
        device.launch(coarsen_large, (unsigned)(columns * rows), REDUCING_COLUMNS * REDUCING_ROWS,
                      subject, gather, blocks);
    } else {
        device.launch(coarsen_small, cell_blocks(columns, rows), cell_threads(), subject, gather,
                      blocks);
    }
}

void launch_rotation(Device &device, const PictureRequest &request, const float *blocks,
                     float *pixels) {
    device.launch(rotate_blocks, cell_blocks(request.width, request.height), cell_threads(),
                  gather_for(&request), blocks, pixels);
}
