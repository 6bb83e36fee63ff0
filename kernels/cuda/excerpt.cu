// Copies a box of cells out, with its axes in any order.
#include "cuda/launchers.cuh"

namespace {

constexpr int SHEET = 32, SHEET_ROWS = 8; // cells a side, and rows of threads

// A slice spans x and one other axis, `up`: the one that runs fastest in the copy, unless x does.
struct Transposition {
    Excerpt excerpt;
    SliceMap map;
    bool turned; // whether `up` runs fastest
    Axis up;
    int64_t extent[AXES_2D], to_stride[AXES_3D]; // along x, `up`, and from slice to slice
};

// A sheet is read along x and written along the fastest axis, so that both are coalesced.
template <bool FOLDED>
__global__ void transpose(const __grid_constant__ FieldView view,
                          const __grid_constant__ Transposition job, Real *values) {
    __shared__ Real sheet[SHEET][SHEET + 1]; // padded, so that a column spans all banks
    const int64_t block = slice_map_block(&job.map, blockIdx.x, blockIdx.y);
    if (block >= job.map.blocks.count) {
        return;
    }
    const CellIndex place = linear_map_split(&job.map.blocks, block);
    const int64_t left = place.at[AXIS_X] * SHEET, bottom = place.at[AXIS_Y] * SHEET;
    const auto within = [&](int x, int y) {
        return left + x < job.extent[AXIS_X] && bottom + y < job.extent[AXIS_Y];
    };
    const int64_t *corner = job.excerpt.box.from, slice = place.at[AXIS_Z];
    const auto lane = (int)threadIdx.x;
    Real held[SHEET / SHEET_ROWS];
    UNROLLED_FOR(n, SHEET / SHEET_ROWS) {
        const int y = (int)threadIdx.y + n * SHEET_ROWS;
        const bool flat = job.up == AXIS_Y;
        const CellIndex cell = {{corner[AXIS_X] + left + lane,
                                 corner[AXIS_Y] + (flat ? bottom + y : slice),
                                 corner[AXIS_Z] + (flat ? slice : bottom + y)}};
        held[n] = within(lane, y) ? excerpt_value(&view, &job.excerpt, FOLDED, cell) : 0;
    }
    UNROLLED_FOR(n, SHEET / SHEET_ROWS) {
        sheet[threadIdx.y + n * SHEET_ROWS][lane] = held[n];
    }
    __syncthreads(); // the whole sheet is read
    UNROLLED_FOR(n, SHEET / SHEET_ROWS) {
        const int line = (int)threadIdx.y + n * SHEET_ROWS;
        const int x = job.turned ? line : lane, y = job.turned ? lane : line;
        if (within(x, y)) {
            values[(left + x) * job.to_stride[AXIS_X] + (bottom + y) * job.to_stride[AXIS_Y] +
                   slice * job.to_stride[AXIS_Z]] = sheet[y][x];
        }
    }
}

} // namespace

void launch_excerpt(CudaDevice &device, const FieldView &view, Excerpt excerpt, Real *values) {
    const Lattice *lattice = &view.problem.lattice;
    const Box box = excerpt.box = box_solid(lattice, excerpt.box);
    const bool turned = excerpt.order[0] != AXIS_X;
    const Axis up = excerpt.order[turned ? 0 : 1], through = third_axis(AXIS_X, up);
    const CellIndex to = excerpt_strides(&excerpt);
    const int64_t width = box_extent(&box, AXIS_X), height = box_extent(&box, up);
    const Transposition job = {excerpt,
                               slice_map_create(divide_up(width, SHEET), divide_up(height, SHEET),
                                                box_extent(&box, through)),
                               turned,
                               up,
                               {width, height},
                               {to.at[AXIS_X], to.at[up], to.at[through]}};
    device.launch(fold_has_planes(&excerpt.fold) ? transpose<true> : transpose<false>,
                  slice_blocks(job.map), dim3(SHEET, SHEET_ROWS), view, job, values);
}
