// Cuts a volume into the bricks through which the GPU's blocks march, plane by plane.
#pragma once

#include "common/index_maps.h"
#include "core/pool.h"
#include "core/problem.h"

enum { BRICK_WIDTH = 32, BRICK_HEIGHT = 8, BRICK_DEPTH = 16 }; // cells

typedef enum {
    BRICK_GENERAL,
    BRICK_UNIFORM, // it and the cells around it are of one medium, clear of layers and edges
} BrickKind;

typedef struct {
    SliceMap map;         // a slice is a layer of bricks
    const uint8_t *kinds; // a BrickKind for each block of the map
} BrickPlan;

// Sets the pool's `failed` if memory ran out.
BrickPlan brick_plan_create(const Problem *problem, Pool *pool);
