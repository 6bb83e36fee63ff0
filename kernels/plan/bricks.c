#include "plan/bricks.h"

#include <stdlib.h>
#include <string.h>

#include "plan/brick_schedule.h"

// What a plane takes on an H100, as a multiple of the time of one with no CPML and no marks: by the
// window's side_layers, and then what the CPML along z, marks, a window full of them, and bulk
// poles add.
static const float SIDE_FACTORS[] = {1, 1.3F, 1.6F}, END_SHARE = 0.75F, MARKED_TIME = 0.7F,
                   CROWDED_TIME = 1.5F, POLES_TIME = 0.1F;

// Shared memory beyond this comes out of the L1 cache, which then no longer holds the spilled
// registers and the tables. Only bulk poles gain more than they lose by it.
enum { MODEST_SHARED_BYTES = 195 << 10 };

// How many windows along x start together.
enum { STRIP_WINDOWS = 4 };

typedef struct {
    const Problem *problem;
    const PatchMap *patches;
    int bulk_variables, steps;
    GpuLimits limits;
    BrickColumns columns;
    Pool scratch;
} BrickPlanner;

// What a window holds in one plane.
typedef struct {
    int32_t marks; // its patches with a WORD_MARKED
    bool has_poles;
} WindowPlane;

// A window needs no halo at a closed end.
static int32_t first_corner(const Lattice *lattice, Axis axis, int halo) {
    return lattice->periodic[axis] ? -(int32_t)round_up(halo, PATCH_SIDE) : 0;
}

static int32_t owned_end(const Lattice *lattice, Axis axis, int32_t window_end, int halo) {
    const bool closes = !lattice->periodic[axis] && window_end >= lattice->count[axis];
    return (int32_t)index_min(closes ? window_end : window_end - halo, lattice->count[axis]);
}

static size_t shared_bytes(const BrickPlanner *planner, const Brick *brick) {
    return (size_t)shared_layout(planner->problem, brick, planner->steps, planner->bulk_variables)
        .size;
}

// Appends the windows of one band of rows, and returns the most shared memory that one needs.
static size_t add_band(BrickPlanner *planner, Brick brick) {
    const Lattice *lattice = &planner->problem->lattice;
    size_t bytes = 0;
    for (brick.corner[AXIS_X] = first_corner(lattice, AXIS_X, QUAD);
         brick.from[AXIS_X] < lattice->count[AXIS_X]; brick.corner[AXIS_X] += BRICK_WIDTH) {
        brick.to[AXIS_X] = owned_end(lattice, AXIS_X, brick.corner[AXIS_X] + WINDOW_WIDTH, QUAD);
        const size_t size = shared_bytes(planner, &brick);
        bytes = size > bytes ? size : bytes;
        planner->scratch.failed |= !LIST_PUSH(&planner->columns, (BrickColumn){brick, NULL});
        brick.from[AXIS_X] = brick.to[AXIS_X];
    }
    return bytes;
}

// Each band gets as many warps as fit. False if one has no room for more than its halo.
static bool lay_windows(BrickPlanner *planner, BrickPlan *plan) {
    const Lattice *lattice = &planner->problem->lattice;
    const int steps = planner->steps;
    const int64_t end = lattice->count[AXIS_Y] + (lattice->periodic[AXIS_Y] ? steps : 0);
    Brick band = {.corner[AXIS_Y] = first_corner(lattice, AXIS_Y, steps)};
    for (int most = MOST_MARCH_WARPS; band.from[AXIS_Y] < lattice->count[AXIS_Y];) {
        band.warps = (int32_t)index_min(most, divide_up(end - band.corner[AXIS_Y], PATCH_SIDE));
        band.to[AXIS_Y] =
            owned_end(lattice, AXIS_Y, band.corner[AXIS_Y] + PATCH_SIDE * band.warps, steps);
        const size_t before = planner->columns.count, bytes = add_band(planner, band);
        if (bytes > planner->limits.shared_bytes) {
            planner->columns.count = before;
            if (--most <= steps) {
                return false;
            }
            continue;
        }
        plan->most_warps = (int)index_max(plan->most_warps, band.warps);
        plan->band_count++;
        band.from[AXIS_Y] = band.to[AXIS_Y];
        band.corner[AXIS_Y] = band.to[AXIS_Y] - steps;
        most = MOST_MARCH_WARPS;
    }
    return true;
}

static WindowPlane survey_row(const uint32_t *words, int64_t count) {
    WindowPlane row = {0};
    for (int64_t x = 0; x < count; x++) {
        row.marks += (words[x] & WORD_MARKED) != 0;
        row.has_poles |= (words[x] & WORD_POLES) != 0;
    }
    return row;
}

// Most rows are those of the plane below.
static void survey_planes(const PatchMap *map, const Brick *brick, int64_t count,
                          WindowPlane *planes) {
    const int32_t left = (brick->corner[AXIS_X] - map->origin[AXIS_X]) / PATCH_SIDE,
                  bottom = (brick->corner[AXIS_Y] - map->origin[AXIS_Y]) / PATCH_SIDE;
    const int64_t width = index_min(WINDOW_WIDTH / PATCH_SIDE, map->count[AXIS_X] - left);
    memset(planes, 0, (size_t)count * sizeof *planes);
    for (int64_t y = bottom; y < index_min(bottom + brick->warps, map->count[AXIS_Y]); y++) {
        uint32_t last_row = UINT32_MAX;
        WindowPlane own = {0};
        for (int64_t k = 0; k < count; k++) {
            const uint32_t row = map->rows[(k - map->origin[AXIS_Z]) * map->count[AXIS_Y] + y];
            own = row == last_row ? own : survey_row(map->words + row + left, width);
            planes[k].marks += own.marks;
            planes[k].has_poles |= own.has_poles;
            last_row = row;
        }
    }
}

static void find_pole_planes(const Lattice *lattice, const WindowPlane *planes, Brick *brick) {
    for (int32_t k = 0; k < lattice->count[AXIS_Z]; k++) {
        if (planes[k].has_poles) {
            brick->poles_from = brick->poles_to > 0 ? brick->poles_from : k;
            brick->poles_to = k + 1;
        }
    }
    if (lattice->periodic[AXIS_Z] && brick->poles_to > 0) {
        brick->poles_from = INT32_MIN;
        brick->poles_to = INT32_MAX;
    }
}

// As SIDES in cuda/march_cpml.cuh, for the slowest warp.
static int side_layers(const BrickPlanner *planner, const Brick *brick) {
    const SharedLayout layout = shared_layout(planner->problem, brick, planner->steps, 0);
    return layout.y_warps > 0 ? 2 : layout.x_quads > 0;
}

static void time_column(const BrickPlanner *planner, BrickColumn *column, const WindowPlane *planes,
                        float *elapsed) {
    const Problem *problem = planner->problem;
    const Brick *brick = &column->brick;
    const float factor = SIDE_FACTORS[side_layers(planner, brick)],
                mark_time = CROWDED_TIME * PATCH_SIDE / WINDOW_WIDTH / MOST_MARCH_WARPS;
    int32_t last_marked = -MOST_BRICK_DEPTH;
    for (int32_t k = 0; k < problem->lattice.count[AXIS_Z]; k++) {
        last_marked = planes[k].marks > 0 ? k : last_marked;
        const bool at_end = cpml_cells_between(problem, AXIS_Z, k - planner->steps + 1, k + 1) > 0;
        elapsed[k + 1] = elapsed[k] + factor * (at_end ? 1 + END_SHARE : 1) +
                         (k - last_marked <= planner->steps ? MARKED_TIME : 0) +
                         mark_time * (float)planes[k].marks +
                         (k >= brick->poles_from && k < brick->poles_to ? POLES_TIME : 0);
    }
    column->elapsed = elapsed;
}

static void survey_columns(BrickPlanner *planner) {
    const Lattice *lattice = &planner->problem->lattice;
    const size_t count = (size_t)lattice->count[AXIS_Z];
    float *elapsed =
        pool_allocate(&planner->scratch, planner->columns.count * (count + 1), sizeof *elapsed);
    WindowPlane *planes = pool_allocate(&planner->scratch, count, sizeof *planes);
    for (size_t n = 0; n < planner->columns.count && !planner->scratch.failed; n++) {
        BrickColumn *column = &planner->columns.items[n];
        survey_planes(planner->patches, &column->brick, lattice->count[AXIS_Z], planes);
        find_pole_planes(lattice, planes, &column->brick);
        time_column(planner, column, planes, elapsed + n * (count + 1));
    }
}

// Neighbours that take equally long start one after another, so that one finds in the L2 cache the
// halo that the other has read.
static int64_t column_rank(const BrickPlanner *planner, const Brick *brick) {
    const int sides = side_layers(planner, brick);
    const int64_t x = (brick->corner[AXIS_X] + QUAD) / BRICK_WIDTH,
                  strip = sides == AXES_2D ? 0 : (x + STRIP_WINDOWS - 1) / STRIP_WINDOWS;
    const Lattice *lattice = &planner->problem->lattice;
    const int64_t across = lattice->count[AXIS_X] / BRICK_WIDTH + 2,
                  along = lattice->count[AXIS_Y] + 2 * (int64_t)QUAD;
    return (((AXES_2D - sides) * across + strip) * along + brick->corner[AXIS_Y] + QUAD) * across +
           x;
}

static int compare_columns(const void *first, const void *second, void *planner) {
    const int64_t a = column_rank(planner, first), b = column_rank(planner, second);
    return (a > b) - (a < b);
}

static void share_queue(const BrickPlanner *planner, Brick *brick) {
    brick->shares_queue =
        cpml_cells_between(planner->problem, AXIS_Z, brick->from[AXIS_Z] - planner->steps,
                           brick->to[AXIS_Z] + planner->steps) > 0;
    brick->shares_queue &= shared_bytes(planner, brick) <= planner->limits.shared_bytes;
}

static void cut_columns(BrickPlanner *planner, BrickPlan *plan, Pool *pool) {
    qsort_r(planner->columns.items, planner->columns.count, sizeof(BrickColumn), compare_columns,
            planner);
    survey_columns(planner);
    BrickColumns cut = {0};
    pool->failed |=
        planner->scratch.failed ||
        !bricks_schedule(&planner->columns, (int32_t)planner->problem->lattice.count[AXIS_Z],
                         planner->steps, planner->limits.multiprocessors, &cut);
    Brick *bricks = pool_allocate(pool, cut.count, sizeof *bricks);
    for (; plan->count < cut.count && !pool->failed; plan->count++) {
        Brick *brick = &bricks[plan->count];
        *brick = cut.items[plan->count].brick;
        share_queue(planner, brick);
        const size_t bytes = shared_bytes(planner, brick);
        plan->shared_bytes = bytes > plan->shared_bytes ? bytes : plan->shared_bytes;
    }
    plan->bricks = bricks;
    LIST_FREE(&cut);
}

BrickPlan brick_plan_create(const Problem *problem, const PatchMap *patches, int bulk_variables,
                            int steps, GpuLimits limits, Pool *pool) {
    if (bulk_variables == 0 && limits.shared_bytes > MODEST_SHARED_BYTES) {
        limits.shared_bytes = MODEST_SHARED_BYTES;
    }
    BrickPlanner planner = {problem, patches, bulk_variables, steps, .limits = limits};
    BrickPlan plan = {.steps = steps};
    if (lay_windows(&planner, &plan) && planner.columns.items) {
        cut_columns(&planner, &plan, pool);
    }
    pool->failed |= planner.scratch.failed;
    LIST_FREE(&planner.columns);
    pool_free(&planner.scratch);
    return plan;
}
