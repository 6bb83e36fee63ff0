// Only the blocks in sight are reduced. They keep their places as the camera moves.
#include "render/blocks.h"

#include <math.h>

// In metres, or in indices if the cells are equal squares.
static void place_pixels(const Camera *camera, const Grid *grid, bool in_indices,
                         PictureRequest *request) {
    const double cell = axis_smallest_cell(grid, slice_axis(request->normal, AXIS_X));
    const double pixel = in_indices ? camera->pixel / cell : camera->pixel;
    const double cosine = pixel * cos(camera->angle), sine = pixel * sin(camera->angle);
    const double across[] = {cosine, -sine}, down[] = {-sine, -cosine};
    camera_point(camera, (Spot){0.5, 0.5}, request->corner);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const Axis along = slice_axis(request->normal, axis);
        request->across[axis] = across[axis];
        request->down[axis] = down[axis];
        request->clip_from[axis] = grid->from[along];
        request->clip_to[axis] = grid->to[along];
        double *const places[] = {request->corner, request->clip_from, request->clip_to};
        for (size_t k = 0; in_indices && k < COUNT_OF(places); k++) {
            places[k][axis] = grid_index(grid, request->slot, along, places[k][axis]);
        }
    }
}

static void choose_region(const Grid *grid, PictureRequest *request) {
    const Box domain = grid_domain_box(grid, request->slot);
    const double block = (double)request->block;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const Axis along = slice_axis(request->normal, axis);
        const double across = request->across[axis] * request->width;
        const double down = request->down[axis] * request->height;
        const double corner = request->corner[axis] - (double)domain.from[along];
        const double low = floor((corner + fmin(across, 0) + fmin(down, 0)) / block) - 1;
        const double high = ceil((corner + fmax(across, 0) + fmax(down, 0)) / block) + 2;
        const double blocks = (double)divide_up(box_extent(&domain, along), request->block);
        const double first = fmin(fmax(low, 0), blocks - 1);
        const double end = fmin(fmax(high, first + 1), blocks);
        request->region.from[axis] = domain.from[along] + (int64_t)(first * block);
        request->region.to[axis] =
            index_min(domain.from[along] + (int64_t)(end * block), domain.to[along]);
    }
}

// One axis of unequal cells. They are taken in groups of `coarsen`, and a block is the groups whose
// middles lie within the same pixel's width, counted from the domain's edge.
typedef struct {
    const Grid *grid;
    Slot slot;
    Axis along;
    int64_t from, to; // the domain's indices
    int64_t group;    // cells
    double pixel;     // m
} CellGroups;

static int64_t group_start(const CellGroups *groups, int64_t group) {
    return index_min(groups->from + group * groups->group, groups->to);
}

static int64_t group_count(const CellGroups *groups) {
    return divide_up(groups->to - groups->from, groups->group);
}

// The nearest one, to a position outside the domain.
static int64_t group_at(const CellGroups *groups, double position) {
    const double index = grid_index(groups->grid, groups->slot, groups->along, position);
    const double group = floor((index - (double)groups->from) / (double)groups->group);
    return (int64_t)fmin(fmax(group, 0), (double)group_count(groups) - 1);
}

static double pixel_of_group(const CellGroups *groups, int64_t group) {
    const double middle =
        (double)(group_start(groups, group) + group_start(groups, group + 1) - 1) / 2;
    const double position = grid_position(groups->grid, groups->slot, groups->along, middle);
    return floor((position - groups->grid->from[groups->along]) / groups->pixel);
}

// The end of the last group counts as one too.
static bool starts_block(const CellGroups *groups, int64_t group) {
    return group == 0 || group == group_count(groups) ||
           pixel_of_group(groups, group) != pixel_of_group(groups, group - 1);
}

// Writes the shares of a block's cells, and returns the mean of their positions with those weights.
// So a field that is linear in space keeps its values.
static double weigh_block(const CellGroups *groups, int64_t from, int64_t to, Real *shares) {
    const Grid *grid = groups->grid;
    const double width =
        grid_span(grid, groups->slot, groups->along, (double)from - 0.5, (double)to - 0.5);
    double centre = 0;
    for (int64_t k = from; k < to; k++) {
        const double index = (double)k;
        const double share =
            grid_span(grid, groups->slot, groups->along, index - 0.5, index + 0.5) / width;
        shares[k - from] = (Real)share;
        centre += share * grid_position(grid, groups->slot, groups->along, index);
    }
    return centre;
}

// Of the blocks from group `first` up to group `end`.
static BlockTable tabulate(const CellGroups *groups, int64_t first, int64_t end, Pool *pool) {
    const int64_t origin = group_start(groups, first);
    int32_t *edges = pool_allocate(pool, (size_t)(end - first + 1), sizeof *edges);
    double *centres = pool_allocate(pool, (size_t)(end - first), sizeof *centres);
    Real *shares = pool_allocate(pool, (size_t)(group_start(groups, end) - origin), sizeof *shares);
    int64_t count = 0;
    for (int64_t next = first + 1; next <= end && !pool->failed; next++) {
        if (starts_block(groups, next)) {
            const int64_t from = edges[count], to = group_start(groups, next) - origin;
            centres[count] = weigh_block(groups, origin + from, origin + to, shares + from);
            edges[++count] = (int32_t)to;
        }
    }
    return (BlockTable){count, edges, shares, centres};
}

// The outer blocks have their centres out of sight, or at the domain's edge.
static void choose_table(const CellGroups *groups, Axis axis, PictureRequest *request, Pool *pool) {
    const double across = request->across[axis] * request->width;
    const double down = request->down[axis] * request->height;
    const double low = request->corner[axis] + fmin(across, 0) + fmin(down, 0) - groups->pixel;
    const double high = request->corner[axis] + fmax(across, 0) + fmax(down, 0) + groups->pixel;
    int64_t first = index_max(group_at(groups, low) - 1, 0);
    int64_t end = index_min(group_at(groups, high) + 2, group_count(groups));
    while (!starts_block(groups, first)) {
        first--;
    }
    while (!starts_block(groups, end)) {
        end++;
    }
    request->region.from[axis] = group_start(groups, first);
    request->region.to[axis] = group_start(groups, end);
    request->tables[axis] = tabulate(groups, first, end, pool);
}

bool blocks_choose(const Camera *camera, const Grid *grid, int64_t coarsen, PictureRequest *request,
                   Pool *pool) {
    const Slice slice = {request->normal, 0};
    const double smallest = slice_smallest_cell(slice, grid);
    const bool are_equal = smallest == slice_largest_cell(slice, grid);
    place_pixels(camera, grid, are_equal, request);
    if (are_equal) {
        request->block = coarsen ? coarsen : index_max(llround(camera->pixel / smallest), 1);
        choose_region(grid, request);
        return true;
    }
    const Box domain = grid_domain_box(grid, request->slot);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const Axis along = slice_axis(request->normal, axis);
        const CellGroups groups = {.grid = grid,
                                   .slot = request->slot,
                                   .along = along,
                                   .from = domain.from[along],
                                   .to = domain.to[along],
                                   .group = index_max(coarsen, 1),
                                   .pixel = camera->pixel};
        choose_table(&groups, axis, request, pool);
    }
    return !pool->failed;
}
