#include "common/bricks.h"

static const int64_t BRICK[VOLUME_AXES] = {BRICK_WIDTH, BRICK_HEIGHT, BRICK_DEPTH};

static bool varies_along_z(const Problem *problem, const Real *array, const Box *box) {
    const Lattice *lattice = &problem->lattice;
    const int64_t plane = lattice_stride(lattice, AXIS_Z);
    int varies = 0;
    for (int64_t k = box->from[AXIS_Z] + 1; array && k < box->to[AXIS_Z] && !varies; k++) {
        for (int64_t j = box->from[AXIS_Y]; j < box->to[AXIS_Y]; j++) {
            const Real *row = array + lattice_element(lattice, 0, j, k), *below = row - plane;
#pragma omp simd reduction(| : varies)
            for (int64_t i = box->from[AXIS_X]; i < box->to[AXIS_X]; i++) {
                varies |= row[i] != below[i];
            }
        }
    }
    return varies;
}

// A brick that looks around a period counts as varied.
static bool is_varied(const Problem *problem, Triple brick) {
    const Lattice *lattice = &problem->lattice;
    Box window;
    bool varied = false;
    for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
        const int64_t from = brick.at[axis] * BRICK[axis] - 1, to = from + BRICK[axis] + 2;
        window.from[axis] = index_max(from, 0);
        window.to[axis] = index_min(to, lattice->count[axis]);
        varied |= lattice->periodic[axis] && box_extent(&window, axis) < to - from;
    }
    for (Slot slot = SLOT_X; slot < VOLUME_SLOTS && !varied; slot++) {
        varied = varies_along_z(problem, problem->gain[slot], &window) ||
                 varies_along_z(problem, problem->keep[slot], &window);
    }
    return varied;
}

BrickPlan brick_plan_create(const Problem *problem, Pool *pool) {
    const int64_t *count = problem->lattice.count;
    const SliceMap map = slice_map_create(divide_up(count[AXIS_X], BRICK_WIDTH),
                                          divide_up(count[AXIS_Y], BRICK_HEIGHT),
                                          divide_up(count[AXIS_Z], BRICK_DEPTH));
    bool *varied = pool_allocate(pool, (size_t)map.blocks.count, sizeof *varied);
    const int64_t brick_count = varied ? map.blocks.count : 0;
#pragma omp parallel for schedule(dynamic, 64) if (brick_count > 256)
    for (int64_t brick = 0; brick < brick_count; brick++) {
        varied[brick] = is_varied(problem, linear_map_split(&map.blocks, brick));
    }
    return (BrickPlan){map, varied};
}
