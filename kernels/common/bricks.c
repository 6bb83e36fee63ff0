#include "common/bricks.h"

#include "common/state.h"

static const int64_t BRICK[VOLUME_AXES] = {BRICK_WIDTH, BRICK_HEIGHT, BRICK_DEPTH};

static bool is_constant(const Problem *problem, const Real *array, const Box *box) {
    if (!array) {
        return true;
    }
    const Real first = array[box_row_start(problem, box, 0)];
    int varies = 0;
    for (int64_t k = box->from[AXIS_Z]; k < box->to[AXIS_Z] && !varies; k++) {
        for (int64_t j = box->from[AXIS_Y]; j < box->to[AXIS_Y]; j++) {
            const Real *row = array + lattice_element(&problem->lattice, 0, j, k);
#pragma omp simd reduction(| : varies)
            for (int64_t i = box->from[AXIS_X]; i < box->to[AXIS_X]; i++) {
                varies |= row[i] != first;
            }
        }
    }
    return !varies;
}

static BrickKind kind_of(const Problem *problem, Triple brick) {
    Box window;
    bool uniform = true;
    for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
        window.from[axis] = brick.at[axis] * BRICK[axis] - 1;
        window.to[axis] = window.from[axis] + BRICK[axis] + 2;
        uniform &= window.from[axis] >= problem->stretch[axis].low &&
                   window.to[axis] <= problem->stretch[axis].high;
    }
    for (Slot slot = SLOT_X; slot < VOLUME_SLOTS && uniform; slot++) {
        uniform = is_constant(problem, problem->gain[slot], &window) &&
                  is_constant(problem, problem->keep[slot], &window);
    }
    return uniform ? BRICK_UNIFORM : BRICK_GENERAL;
}

BrickPlan brick_plan_create(const Problem *problem, Pool *pool) {
    const int64_t *count = problem->lattice.count;
    const SliceMap map = slice_map_create(divide_up(count[AXIS_X], BRICK_WIDTH),
                                          divide_up(count[AXIS_Y], BRICK_HEIGHT),
                                          divide_up(count[AXIS_Z], BRICK_DEPTH));
    uint8_t *kinds = pool_allocate(pool, (size_t)map.blocks.count, sizeof *kinds);
    const int64_t brick_count = kinds ? map.blocks.count : 0;
#pragma omp parallel for schedule(dynamic, 64) if (brick_count > 256)
    for (int64_t brick = 0; brick < brick_count; brick++) {
        kinds[brick] = (uint8_t)kind_of(problem, linear_map_split(&map.blocks, brick));
    }
    return (BrickPlan){map, kinds};
}
