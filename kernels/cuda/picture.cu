// Coarsens the field by block reductions, and rotates the blocks into pixels.
#include <cub/block/block_reduce.cuh>

#include "cuda/launchers.cuh"

namespace {

// Threads across a large block of cells, and up it. Smaller blocks share a block of threads.
constexpr int REDUCING_COLUMNS = 16, REDUCING_ROWS = 4;

// Reduces every `stride`th cell of column i of a block, from row `offset` on. FIELD: the picture
// is a field with no mirror planes, and then, with no branch, the loads of several rows overlap.
template <bool FIELD>
__device__ Real reduce_column(const FieldView &view, const PictureRequest &request,
                              const Box &cells, int64_t i, int offset, int stride) {
    const int64_t first = cell_index(&view.problem, i, cells.from[AXIS_Y]);
    const auto height = (int)box_extent(&cells, AXIS_Y);
    const Real *field = view.state.array[request.slot];
    const auto scale = (Real)request.scale;
    Real reduction = 0;
#pragma unroll 4
    for (int y = offset; y < height; y += stride) {
        const Real value = FIELD ? field[first + y * view.problem.lattice.pitch]
                                 : whole_cell_shown(&view, &request.fold, request.show,
                                                    request.slot, {{i, cells.from[AXIS_Y] + y, 0}});
        reduction = reduced(request.reduce, reduction, scale * value);
    }
    return reduction;
}

// A block of threads a block of cells.
template <bool FIELD>
__global__ void coarsen_large(const __grid_constant__ FieldView view,
                              const __grid_constant__ Gather gather, float *blocks) {
    using BlockReduce = cub::BlockReduce<Real, REDUCING_COLUMNS * REDUCING_ROWS>;
    __shared__ typename BlockReduce::TempStorage storage;
    const PictureRequest &request = gather.request;
    const auto columns = (unsigned)gather.block_count[AXIS_X];
    const Box cells = block_cells(&request, blockIdx.x % columns, blockIdx.x / columns);
    const Reduce reduce = request.reduce;
    Real mine = 0;
    for (int64_t i = cells.from[AXIS_X] + threadIdx.x % REDUCING_COLUMNS; i < cells.to[AXIS_X];
         i += REDUCING_COLUMNS) {
        mine = reduced(reduce, mine,
                       reduce_column<FIELD>(view, request, cells, i,
                                            (int)threadIdx.x / REDUCING_COLUMNS, REDUCING_ROWS));
    }
    const Real all = BlockReduce(storage).Reduce(
        mine, [reduce](Real a, Real b) { return reduced(reduce, a, b); });
    if (threadIdx.x == 0) { // the only thread that has the result
        blocks[blockIdx.x] = block_value(&request, &cells, all);
    }
}

// A thread a column of cells, so that loads are coalesced. Then a thread a block.
template <bool FIELD>
__global__ void coarsen_small(const __grid_constant__ FieldView view,
                              const __grid_constant__ Gather gather, LinearMap groups,
                              float *blocks) {
    __shared__ Real columns[FLAT_THREADS];
    const PictureRequest &request = gather.request;
    const auto side = (unsigned)request.block, group = FLAT_THREADS / side;
    const CellIndex place = linear_map_split(&groups, blockIdx.x);
    const int64_t first = place.at[AXIS_X] * group, row = place.at[AXIS_Y];
    const Box leftmost = block_cells(&request, first, row);
    const int64_t i = leftmost.from[AXIS_X] + threadIdx.x;
    columns[threadIdx.x] =
        i < request.region.to[AXIS_X] ? reduce_column<FIELD>(view, request, leftmost, i, 0, 1) : 0;
    __syncthreads(); // all columns are reduced
    const int64_t column = first + threadIdx.x;
    if (threadIdx.x < group && column < gather.block_count[AXIS_X]) {
        Real all = 0;
        for (unsigned c = 0; c < side; c++) {
            all = reduced(request.reduce, all, columns[threadIdx.x * side + c]);
        }
        const Box cells = block_cells(&request, column, row);
        blocks[row * gather.block_count[AXIS_X] + column] = block_value(&request, &cells, all);
    }
}

// Reduces column i of the region over one row of a table's blocks.
__device__ Real weigh_column(const FieldView &view, const PictureRequest &request, int64_t i,
                             int64_t row) {
    const int32_t *edges = request.tables[AXIS_Y].edges;
    const int64_t *from = request.region.from;
    Real all = 0;
    for (int64_t j = edges[row]; j < edges[row + 1]; j++) {
        const Real value = whole_cell_shown(&view, &request.fold, request.show, request.slot,
                                            {{from[AXIS_X] + i, from[AXIS_Y] + j, 0}});
        all = reduced(request.reduce, all,
                      (Real)request.scale * table_weight(&request, AXIS_Y, j) * value);
    }
    return table_weight(&request, AXIS_X, i) * all;
}

// As coarsen_small, for the blocks of tables. A block of threads takes `group` of them in a row,
// and passes over their columns in as many rounds as it needs.
__global__ void coarsen_unequal(const __grid_constant__ FieldView view,
                                const __grid_constant__ PictureRequest request, LinearMap groups,
                                int64_t group, float *blocks) {
    __shared__ Real columns[FLAT_THREADS];
    const BlockTable &x = request.tables[AXIS_X];
    const CellIndex place = linear_map_split(&groups, blockIdx.x);
    const int64_t first = place.at[AXIS_X] * group, row = place.at[AXIS_Y];
    const int64_t end = index_min(first + group, x.count), mine = first + threadIdx.x;
    const int64_t from = x.edges[index_min(mine, end)], to = x.edges[index_min(mine + 1, end)];
    Real all = 0;
    for (int64_t left = x.edges[first]; left < x.edges[end]; left += FLAT_THREADS) {
        const int64_t i = left + threadIdx.x;
        columns[threadIdx.x] = i < x.edges[end] ? weigh_column(view, request, i, row) : 0;
        __syncthreads(); // all columns are reduced
        for (int64_t c = index_max(from, left); c < index_min(to, left + FLAT_THREADS); c++) {
            all = reduced(request.reduce, all, columns[c - left]);
        }
        __syncthreads(); // all columns are read
    }
    if (mine < end) {
        blocks[row * x.count + mine] = (float)all;
    }
}

template <bool TABLED>
__global__ void rotate_blocks(const __grid_constant__ Gather gather, const float *blocks,
                              float *pixels) {
    const int width = gather.request.width;
    for_my_cells(width, gather.request.height, [&](int64_t column, int64_t row) {
        pixels[row * width + column] = pixel_value(&gather, TABLED, blocks, (int)column, (int)row);
    });
}

} // namespace

void launch_coarsening(CudaDevice &device, const FieldView &view, const PictureRequest &request,
                       float *blocks) {
    const Gather gather = gather_for(&request);
    const int64_t columns = gather.block_count[AXIS_X], rows = gather.block_count[AXIS_Y];
    const bool field = request.show == SHOW_FIELD && !fold_has_planes(&request.fold);
    if (has_block_tables(&request)) {
        const int64_t group =
            index_max(FLAT_THREADS * columns / box_extent(&request.region, AXIS_X), 1);
        const LinearMap groups = linear_map_create(divide_up(columns, group), rows, 1);
        device.launch(coarsen_unequal, (unsigned)groups.count, FLAT_THREADS, view, request, groups,
                      group, blocks);
    } else if (request.block >= REDUCING_COLUMNS) {
        device.launch(field ? coarsen_large<true> : coarsen_large<false>,
                      (unsigned)(columns * rows), REDUCING_COLUMNS * REDUCING_ROWS, view, gather,
                      blocks);
    } else {
        const LinearMap groups =
            linear_map_create(divide_up(columns, FLAT_THREADS / request.block), rows, 1);
        device.launch(field ? coarsen_small<true> : coarsen_small<false>, (unsigned)groups.count,
                      FLAT_THREADS, view, gather, groups, blocks);
    }
}

void launch_rotation(CudaDevice &device, const PictureRequest &request, const float *blocks,
                     float *pixels) {
    device.launch(has_block_tables(&request) ? rotate_blocks<true> : rotate_blocks<false>,
                  cell_blocks(request.width, request.height), cell_threads(), gather_for(&request),
                  blocks, pixels);
}
