// Copies a box of cells out, with its axes in any order.
#include "cuda/launchers.cuh"

namespace {

constexpr int SHEET = 32, SHEET_ROWS = 8; // cells a side, and rows of threads

// A slice spans x and one other axis, `up`: the one that runs fastest in the copy, unless x does.
struct Transposition {
    Excerpt excerpt;
    SliceMap map;
    bool turned; // whether `up` runs fastest
    int64_t corner;
    // Along x, `up`, and from slice to slice.
    int64_t extent[AXES_2D], from_stride[AXES_3D], to_stride[AXES_3D];
};

// A sheet is read along x and written along the fastest axis, so that both are coalesced.
__global__ void transpose(const __grid_constant__ FieldView view,
                          const __grid_constant__ Transposition job, Real *values) {
    __shared__ Real sheet[SHEET][SHEET + 1]; // padded, so that a column spans all banks
    const int64_t block = slice_map_block(&job.map, blockIdx.x, blockIdx.y);
    if (block >= job.map.blocks.count) {
        return;
    }
    const CellIndex place = linear_map_split(&job.map.blocks, block);
    const int64_t left = place.at[AXIS_X] * SHEET, bottom = place.at[AXIS_Y] * SHEET;
    const auto element = [&](const int64_t *stride, int x, int y) -> int64_t {
        const bool within = left + x < job.extent[AXIS_X] && bottom + y < job.extent[AXIS_Y];
        return within ? (left + x) * stride[AXIS_X] + (bottom + y) * stride[AXIS_Y] +
                            place.at[AXIS_Z] * stride[AXIS_Z]
                      : -1;
    };
    const auto lane = (int)threadIdx.x;
    Real held[SHEET / SHEET_ROWS];
    UNROLLED_FOR(n, SHEET / SHEET_ROWS) {
        const int64_t from = element(job.from_stride, lane, (int)threadIdx.y + n * SHEET_ROWS);
        held[n] = from < 0 ? 0 : excerpt_value(&view, &job.excerpt, job.corner + from);
    }
    UNROLLED_FOR(n, SHEET / SHEET_ROWS) {
        sheet[threadIdx.y + n * SHEET_ROWS][lane] = held[n];
    }
    __syncthreads(); // the whole sheet is read
    UNROLLED_FOR(n, SHEET / SHEET_ROWS) {
        const int line = (int)threadIdx.y + n * SHEET_ROWS;
        const int x = job.turned ? line : lane, y = job.turned ? lane : line;
        const int64_t to = element(job.to_stride, x, y);
        if (to >= 0) {
            values[to] = sheet[y][x];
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
    const Transposition job = {
        excerpt,
        slice_map_create(divide_up(width, SHEET), divide_up(height, SHEET),
                         box_extent(&box, through)),
        turned,
        lattice_element(lattice, box.from[AXIS_X], box.from[AXIS_Y], box.from[AXIS_Z]),
        {width, height},
        {1, lattice_stride(lattice, up), lattice_stride(lattice, through)},
        {to.at[AXIS_X], to.at[up], to.at[through]}};
    device.launch(transpose, slice_blocks(job.map), dim3(SHEET, SHEET_ROWS), view, job, values);
}
