// Cuts a volume into the bricks through which the GPU's blocks march, plane by plane.
#pragma once

#include "common/index_maps.h"
#include "core/pool.h"
#include "core/problem.h"

enum { BRICK_WIDTH = 120, BRICK_HEIGHT = 7, BRICK_DEPTH = 16 }; // cells

typedef struct {
    SliceMap map; // a slice is a layer of bricks
    // For each block of the map: whether the planes of its brick, and of the cells around it,
    // differ in some gain or keep. If not, one plane's serve all, and stay in the cache.
    const bool *varied;
} BrickPlan;

// Sets the pool's `failed` if memory ran out.
BrickPlan brick_plan_create(const Problem *problem, Pool *pool);
