#include "plan/bricks.h"

_Static_assert(MOST_BRICK_DEPTH + 2 * MOST_MARCH_STEPS <= 64, "a bit a plane");

// Elements that are neighbours in memory.
typedef struct {
    int64_t first, end;
} Stripe;

typedef struct {
    const Problem *problem;
    const CellGroup *groups;
    Box window;
    int64_t to_below; // elements
    bool changed, sparse;
} BrickSurvey;

static bool differs(const Real *array, Stripe stripe, int64_t offset) {
    if (!array) {
        return false;
    }
    int found = 0;
#pragma omp simd reduction(| : found)
    for (int64_t at = stripe.first; at < stripe.end; at++) {
        found |= array[at] != array[at + offset];
    }
    return found;
}

static void survey_stripe(BrickSurvey *survey, Stripe stripe) {
    const Problem *problem = survey->problem;
    for (Slot slot = SLOT_HX; slot < SLOTS_3D && !survey->changed; slot++) {
        survey->changed = differs(problem->inverse_material[slot], stripe, survey->to_below) ||
                          differs(problem->loss_factor[slot], stripe, survey->to_below);
    }
    for (int64_t g = stripe.first / GROUP_CELLS; survey->groups && g * GROUP_CELLS < stripe.end;
         g++) {
        survey->sparse |= survey->groups[g].cells != 0;
    }
}

static void survey_plane(BrickSurvey *survey, int64_t k) {
    const Lattice *lattice = &survey->problem->lattice;
    const Box *window = &survey->window;
    for (int64_t y = window->from[AXIS_Y]; y < window->to[AXIS_Y]; y++) {
        const int64_t j = lattice_wrap(lattice, AXIS_Y, y);
        ContiguousCells piece;
        for (int64_t x = window->from[AXIS_X]; j >= 0 && x < window->to[AXIS_X];
             x += piece.length) {
            piece = contiguous_from(lattice, x, window->to[AXIS_X]);
            if (piece.source >= 0) {
                const int64_t first = lattice_element(lattice, piece.source, j, k);
                survey_stripe(survey, (Stripe){first, first + piece.length});
            }
        }
    }
}

static Box window_of(const Lattice *lattice, const BrickPlan *plan, int64_t block) {
    const int64_t sides[AXES_3D] = {BRICK_WIDTH, plan->height, plan->depth};
    const CellIndex corner = brick_corner(plan, block);
    Box window;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        window.from[axis] = corner.at[axis] - MOST_MARCH_STEPS;
        window.to[axis] =
            index_min(corner.at[axis] + sides[axis], lattice->count[axis]) + MOST_MARCH_STEPS;
    }
    return window;
}

static Brick survey_brick(const Problem *problem, const CellGroup *groups, Box window) {
    const Lattice *lattice = &problem->lattice;
    Brick brick = {0};
    for (int n = 0; n < box_extent(&window, AXIS_Z); n++) {
        const int64_t k = lattice_wrap(lattice, AXIS_Z, window.from[AXIS_Z] + n);
        BrickSurvey survey = {problem, groups, window, -lattice_stride(lattice, AXIS_Z),
                              .changed = k <= 0};
        if (k >= 0) {
            survey_plane(&survey, k);
        }
        brick.changed |= (uint64_t)survey.changed << n;
        brick.sparse |= (uint64_t)survey.sparse << n;
    }
    return brick;
}

// Deep bricks have less halo, and shallow ones fill the last round of blocks better.
static int fastest_depth(int64_t bricks_a_layer, int64_t planes, int multiprocessors) {
    int best = LEAST_BRICK_DEPTH;
    int64_t least_time = INT64_MAX;
    for (int depth = LEAST_BRICK_DEPTH; depth <= MOST_BRICK_DEPTH; depth++) {
        const int64_t rounds =
            divide_up(bricks_a_layer * divide_up(planes, depth), multiprocessors);
        const int64_t time = rounds * (depth + 2 * MOST_MARCH_STEPS);
        best = time < least_time ? depth : best;
        least_time = index_min(least_time, time);
    }
    return best;
}

BrickPlan brick_plan_create(const Problem *problem, int steps, const CellGroup *groups,
                            int multiprocessors, Pool *pool) {
    const Lattice *lattice = &problem->lattice;
    BrickPlan plan = {.height = brick_height(steps)};
    const int64_t across = divide_up(lattice->count[AXIS_X], BRICK_WIDTH);
    const int64_t up = divide_up(lattice->count[AXIS_Y], plan.height);
    plan.depth = fastest_depth(across * up, lattice->count[AXIS_Z], multiprocessors);
    plan.map = slice_map_create(across, up, divide_up(lattice->count[AXIS_Z], plan.depth));
    Brick *bricks = pool_allocate(pool, (size_t)plan.map.blocks.count, sizeof *bricks);
    const int64_t brick_count = bricks ? plan.map.blocks.count : 0;
#pragma omp parallel for schedule(dynamic, 4) if (lattice_length(lattice) > 1 << 20)
    for (int64_t block = 0; block < brick_count; block++) {
        bricks[block] = survey_brick(problem, groups, window_of(lattice, &plan, block));
    }
    plan.bricks = bricks;
    return plan;
}
