#include "render/voxels.h"

#include "render/orbit.h"

// A graded axis has up to this many voxels for each cell, and so shows much of its finer part.
static const double GRADED_VOXELS_A_CELL = 1.5;
// So that a voxel's number fits an int.
static const double MOST_CHOSEN_VOXELS = 1 << 30;

typedef struct {
    const Grid *grid;
    Slot slot;
    Axis axis;
    int64_t from, to; // the domain's indices
    int64_t block;
    int32_t count;
    double first, spacing; // m: of the voxels' centres
} VoxelRow;

static VoxelRow row_of(const Grid *grid, Slot slot, Axis axis, int64_t block) {
    const Box domain = grid_domain_box(grid, slot);
    VoxelRow row = {grid, slot, axis, domain.from[axis], domain.to[axis], .block = block};
    const double extent = grid->to[axis] - grid->from[axis], cell = axis_smallest_cell(grid, axis);
    if (axis_is_graded(grid, axis)) {
        const double finest =
            fmin(extent / cell, GRADED_VOXELS_A_CELL * (double)grid_domain_cells(grid, axis));
        row.count = (int32_t)ceil(finest / (double)block);
        row.spacing = extent / row.count;
        row.first = grid->from[axis] + row.spacing / 2;
    } else {
        row.count = (int32_t)divide_up(row.to - row.from, block);
        row.spacing = (double)block * cell;
        row.first = grid_position(grid, slot, axis, (double)row.from + (double)(block - 1) / 2);
    }
    return row;
}

// A cell past the domain's edge stands for the last one within.
static int64_t cell_within(const VoxelRow *row, int64_t cell) {
    return index_min(index_max(cell, row->from), row->to - 1);
}

static double index_at(const VoxelRow *row, double voxel) {
    return grid_index(row->grid, row->slot, row->axis, row->first + voxel * row->spacing);
}

// The cells that a voxel may take a share of.
static void voxel_span(const VoxelRow *row, int32_t voxel, int64_t *first, int64_t *last) {
    const bool is_graded = axis_is_graded(row->grid, row->axis);
    const int64_t start = row->from + voxel * row->block;
    *first = cell_within(row, is_graded ? (int64_t)floor(index_at(row, voxel - 0.5)) : start);
    *last = cell_within(row, is_graded ? (int64_t)floor(index_at(row, voxel + 0.5)) + 1
                                       : start + row->block - 1);
}

// The mean of the field, interpolated linearly, at about one point for each cell in the voxel.
static void weigh_graded(const VoxelRow *row, int32_t voxel, int64_t first, float *weights) {
    const int points = (int)fmax(round(index_at(row, voxel + 0.5) - index_at(row, voxel - 0.5)), 1);
    for (int n = 0; n < points; n++) {
        const double index = index_at(row, voxel - 0.5 + (n + 0.5) / points), below = floor(index);
        const double share = grid_span(row->grid, row->slot, row->axis, below, index) /
                             grid_span(row->grid, row->slot, row->axis, below, below + 1);
        weights[cell_within(row, (int64_t)below) - first] += (float)((1 - share) / points);
        weights[cell_within(row, (int64_t)below + 1) - first] += (float)(share / points);
    }
}

static void fill_taps(const VoxelRow *row, int32_t voxel, int32_t *cells, float *weights) {
    int64_t first, last;
    voxel_span(row, voxel, &first, &last);
    if (axis_is_graded(row->grid, row->axis)) {
        weigh_graded(row, voxel, first, weights);
    }
    for (int64_t n = 0, kept = 0; n <= last - first; n++) {
        const float weight =
            axis_is_graded(row->grid, row->axis) ? weights[n] : 1 / (float)(last - first + 1);
        weights[n] = 0;
        weights[kept] = weight;
        cells[kept] = (int32_t)(first + n);
        kept += weight != 0;
    }
}

static VoxelAxis tabulate(const VoxelRow *row, Pool *pool) {
    int64_t taps = 1, first, last;
    for (int32_t voxel = 0; voxel < row->count; voxel++) {
        voxel_span(row, voxel, &first, &last);
        taps = index_max(taps, last - first + 1);
    }
    int32_t *cells = pool_allocate(pool, (size_t)(row->count * taps), sizeof *cells);
    float *weights = pool_allocate(pool, (size_t)(row->count * taps), sizeof *weights);
    for (int32_t voxel = 0; voxel < row->count && !pool->failed; voxel++) {
        fill_taps(row, voxel, cells + voxel * taps, weights + voxel * taps);
    }
    return (VoxelAxis){row->count, (int32_t)taps, cells, weights};
}

static double count_with(const Grid *grid, Slot slot, int64_t block) {
    double count = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        count *= row_of(grid, slot, axis, block).count;
    }
    return count;
}

bool voxels_choose(const Grid *grid, int64_t coarsen, VoxelRequest *request, RayField *field,
                   Pool *pool) {
    int64_t block = index_max(coarsen, 1);
    while (count_with(grid, request->slot, block) > (coarsen ? MOST_CHOSEN_VOXELS : MOST_VOXELS)) {
        block++;
    }
    double first[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const VoxelRow row = row_of(grid, request->slot, axis, block);
        request->axes[axis] = tabulate(&row, pool);
        field->count[axis] = row.count;
        field->spacing.at[axis] = (float)(row.spacing / domain_radius(grid));
        first[axis] = row.first;
    }
    field->first = domain_vector(grid, first);
    return !pool->failed;
}
