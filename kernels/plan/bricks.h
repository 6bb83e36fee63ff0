// Cuts a volume into the bricks through which the GPU's blocks march, plane by plane. A brick's
// window is its cells and a halo, as with the tiles of a plane.
#pragma once

#include "cell/index_maps.h"
#include "plan/gpu_tiling.h"
#include "plan/sparse_stage.h"

enum {
    MOST_MARCH_STEPS = 2,
    // A thread holds one quad of the window's plane, and one block fills a multiprocessor.
    MARCH_LANES = 16,
    MARCH_ROWS = 24 / REAL_WORDS,
    BRICK_WIDTH = QUAD * (MARCH_LANES - 2),
    LEAST_BRICK_DEPTH = 8,
    MOST_BRICK_DEPTH = 32, // or neighbours drift apart, and find their halos gone from the cache
};

// Bit n stands for plane n, counted from MOST_MARCH_STEPS planes below the brick.
typedef struct {
    // Some coefficient differs from the plane below. If not, that plane's serve again, from the
    // cache.
    uint64_t changed;
    uint64_t sparse; // some cell may play in the sparse stage
} Brick;

typedef struct {
    SliceMap map;        // a slice is a layer of bricks
    int height, depth;   // rows and planes of a brick
    const Brick *bricks; // one for each block of the map
} BrickPlan;

// For passes of at most `steps` steps. `groups` may be NULL for no SparseStage. Sets the pool's
// `failed` if memory ran out.
BrickPlan brick_plan_create(const Problem *problem, int steps, const CellGroup *groups,
                            int multiprocessors, Pool *pool);

SHARED_INLINE int brick_height(int steps) {
    return MARCH_ROWS - 2 * steps;
}

// The first cell of a block's brick.
SHARED_INLINE CellIndex brick_corner(const BrickPlan *plan, int64_t block) {
    const CellIndex place = linear_map_split(&plan->map.blocks, block);
    const CellIndex corner = {{place.at[AXIS_X] * BRICK_WIDTH, place.at[AXIS_Y] * plan->height,
                               place.at[AXIS_Z] * plan->depth}};
    return corner;
}
