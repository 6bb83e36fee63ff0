#include "plan/bricks.h"

// What a plane takes, as a multiple of the time of one with only m on E and no CPML along y or z.
static const float Y_LAYER_FACTOR = 1.2F, Z_LAYER_COST = 0.6F, GENERAL_COST = 0.7F, START_COST = 2;

// A window through all planes, and where its next brick starts.
typedef struct {
    Brick brick;
    const float *elapsed; // by plane: the time that all those below it take
} BrickColumn;

typedef struct {
    const Problem *problem;
    const PatchMap *patches;
    int bulk_variables, steps;
    GpuLimits limits;
    LIST(BrickColumn) columns;
    LIST(BrickColumn) queue; // its first `taken` are the bricks so far
    size_t taken;
    float *idle_at; // for each multiprocessor
    Pool scratch;
} BrickPlanner;

// A window needs no halo at a closed end.
static int32_t first_corner(const Lattice *lattice, Axis axis, int halo) {
    return lattice->periodic[axis] ? -(int32_t)round_up(halo, PATCH_SIDE) : 0;
}

static int32_t owned_end(const Lattice *lattice, Axis axis, int32_t window_end, int halo) {
    const bool closes = !lattice->periodic[axis] && window_end >= lattice->count[axis];
    return (int32_t)index_min(closes ? window_end : window_end - halo, lattice->count[axis]);
}

// Appends the windows of one band of rows, and returns the most shared memory that one needs.
static size_t add_band(BrickPlanner *planner, Brick brick) {
    const Lattice *lattice = &planner->problem->lattice;
    size_t bytes = 0;
    for (brick.corner[AXIS_X] = first_corner(lattice, AXIS_X, QUAD);
         brick.from[AXIS_X] < lattice->count[AXIS_X]; brick.corner[AXIS_X] += BRICK_WIDTH) {
        brick.to[AXIS_X] = owned_end(lattice, AXIS_X, brick.corner[AXIS_X] + WINDOW_WIDTH, QUAD);
        const size_t size =
            (size_t)shared_layout(planner->problem, &brick, planner->steps, planner->bulk_variables)
                .size;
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
    plan->least_warps = MOST_MARCH_WARPS;
    for (int most = MOST_MARCH_WARPS; band.from[AXIS_Y] < lattice->count[AXIS_Y];) {
        band.warps = (int32_t)index_min(most, divide_up(end - band.corner[AXIS_Y], PATCH_SIDE));
        band.to[AXIS_Y] =
            owned_end(lattice, AXIS_Y, band.corner[AXIS_Y] + PATCH_SIDE * band.warps, steps);
        const size_t before = planner->columns.count, bytes = add_band(planner, band);
        if (bytes > planner->limits.shared_bytes) {
            planner->columns.count = before;
            plan->least_warps = (int)index_min(plan->least_warps, --most);
            if (most <= steps) {
                return false;
            }
            continue;
        }
        plan->shared_bytes = bytes > plan->shared_bytes ? bytes : plan->shared_bytes;
        plan->most_warps = (int)index_max(plan->most_warps, band.warps);
        band.from[AXIS_Y] = band.to[AXIS_Y];
        band.corner[AXIS_Y] = band.to[AXIS_Y] - steps;
        most = MOST_MARCH_WARPS;
    }
    return true;
}

// Whether some warp takes the general path in each plane. Most rows are those of the plane below.
static void find_general_planes(const PatchMap *map, const Brick *brick, int64_t planes,
                                float *costs) {
    const int32_t left = (brick->corner[AXIS_X] - map->origin[AXIS_X]) / PATCH_SIDE,
                  bottom = (brick->corner[AXIS_Y] - map->origin[AXIS_Y]) / PATCH_SIDE;
    const int64_t right = index_min(left + WINDOW_WIDTH / PATCH_SIDE, map->count[AXIS_X]);
    for (int64_t y = bottom; y < index_min(bottom + brick->warps, map->count[AXIS_Y]); y++) {
        uint32_t last_row = UINT32_MAX, flags = 0;
        for (int64_t k = 0; k < planes; k++) {
            const uint32_t row = map->rows[(k - map->origin[AXIS_Z]) * map->count[AXIS_Y] + y];
            flags = row == last_row ? flags : 0;
            for (int64_t x = left; row != last_row && x < right; x++) {
                flags |= map->words[row + x];
            }
            costs[k] = flags & WORD_GENERAL ? GENERAL_COST : costs[k];
            last_row = row;
        }
    }
}

static void time_column(const BrickPlanner *planner, BrickColumn *column, float *elapsed) {
    const Problem *problem = planner->problem;
    const Brick *brick = &column->brick;
    const int32_t y = brick->corner[AXIS_Y], planes = (int32_t)problem->lattice.count[AXIS_Z];
    const float factor = cpml_cells_between(problem, AXIS_Y, y, y + PATCH_SIDE * brick->warps) > 0
                             ? Y_LAYER_FACTOR
                             : 1;
    find_general_planes(planner->patches, brick, planes, elapsed + 1);
    for (int32_t k = 0, last_general = -MOST_BRICK_DEPTH; k < planes; k++) {
        last_general = elapsed[k + 1] > 0 ? k : last_general;
        const bool layered = cpml_cells_between(problem, AXIS_Z, k - planner->steps + 1, k + 1) > 0;
        elapsed[k + 1] = elapsed[k] + factor +
                         (k - last_general <= planner->steps ? GENERAL_COST : 0) +
                         (layered ? Z_LAYER_COST : 0);
    }
    column->elapsed = elapsed;
}

static float brick_time(const BrickPlanner *planner, const BrickColumn *column) {
    const int32_t from = column->brick.from[AXIS_Z], to = column->brick.to[AXIS_Z];
    const float own = column->elapsed[to] - column->elapsed[from];
    return START_COST + own * (1 + 2 * (float)planner->steps / (float)(to - from));
}

// Plays the GPU's scheduler: the first idle multiprocessor takes the next brick, which is cut short
// where it would miss the deadline. False if some cells are left over.
static bool schedule(BrickPlanner *planner, float deadline) {
    const int32_t planes = (int32_t)planner->problem->lattice.count[AXIS_Z];
    planner->queue.count = planner->taken = 0;
    for (size_t n = 0; n < planner->columns.count; n++) {
        planner->scratch.failed |= !LIST_PUSH(&planner->queue, planner->columns.items[n]);
    }
    for (int n = 0; n < planner->limits.multiprocessors; n++) {
        planner->idle_at[n] = 0;
    }
    while (planner->taken < planner->queue.count) {
        float *first = planner->idle_at;
        for (int n = 1; n < planner->limits.multiprocessors; n++) {
            first = planner->idle_at[n] < *first ? &planner->idle_at[n] : first;
        }
        if (*first == INFINITY) {
            return false;
        }
        BrickColumn *next = &planner->queue.items[planner->taken], rest = *next;
        const int32_t from = next->brick.from[AXIS_Z],
                      least = (int32_t)index_min(from + LEAST_BRICK_DEPTH, planes);
        int32_t *to = &next->brick.to[AXIS_Z];
        for (*to = (int32_t)index_min(from + MOST_BRICK_DEPTH, planes);
             *to >= least && *first + brick_time(planner, next) > deadline;) {
            --*to;
        }
        if (*to < least) {
            *first = INFINITY;
            continue;
        }
        *first += brick_time(planner, next);
        rest.brick.from[AXIS_Z] = *to;
        planner->taken++;
        planner->scratch.failed |= *to < planes && !LIST_PUSH(&planner->queue, rest);
    }
    return true;
}

// Finds the earliest deadline by bisection, so that all multiprocessors finish together.
static void cut_columns(BrickPlanner *planner) {
    const size_t planes = (size_t)planner->problem->lattice.count[AXIS_Z];
    float *elapsed =
        pool_allocate(&planner->scratch, planner->columns.count * (planes + 1), sizeof *elapsed);
    planner->idle_at =
        pool_allocate(&planner->scratch, (size_t)planner->limits.multiprocessors, sizeof(float));
    if (planner->scratch.failed) {
        return;
    }
    float early = 0;
    for (size_t n = 0; n < planner->columns.count; n++) {
        time_column(planner, &planner->columns.items[n], elapsed + n * (planes + 1));
        early += planner->columns.items[n].elapsed[planes] / (float)planner->limits.multiprocessors;
    }
    float late = 2 * early + 4 * MOST_BRICK_DEPTH;
    while (late > 1.003F * early) {
        const float middle = (early + late) / 2;
        *(schedule(planner, middle) ? &late : &early) = middle;
    }
    if (!schedule(planner, late)) {
        schedule(planner, INFINITY);
    }
}

BrickPlan brick_plan_create(const Problem *problem, const PatchMap *patches, int bulk_variables,
                            int steps, GpuLimits limits, Pool *pool) {
    BrickPlanner planner = {problem, patches, bulk_variables, steps, .limits = limits};
    BrickPlan plan = {.steps = steps};
    if (lay_windows(&planner, &plan)) {
        cut_columns(&planner);
    }
    pool->failed |= planner.scratch.failed;
    Brick *bricks = pool_allocate(pool, planner.taken, sizeof *bricks);
    for (; plan.count < planner.taken && !pool->failed; plan.count++) {
        bricks[plan.count] = planner.queue.items[plan.count].brick;
    }
    plan.bricks = bricks;
    LIST_FREE(&planner.columns);
    LIST_FREE(&planner.queue);
    pool_free(&planner.scratch);
    return plan;
}
