// Cuts a 3-D lattice into the bricks through which the GPU's blocks march, plane by plane.
//
// A block holds a window: the columns that it owns, and a halo as deep as the pass. A warp holds
// two rows of it, and a thread one patch. Shared memory limits how many warps a window can have.
#pragma once

#include "cell/patches.h"
#include "core/pool.h"
#include "plan/tile_kinds.h"

enum {
    MOST_MARCH_STEPS = REAL_WORDS == 1 ? 4 : 2,
    MOST_MARCH_WARPS = REAL_WORDS == 1 ? 12 : 8, // registers allow no more
    WINDOW_WIDTH = 64,
    WINDOW_QUADS = WINDOW_WIDTH / QUAD,
    BRICK_WIDTH = WINDOW_WIDTH - 2 * QUAD,
    LEAST_BRICK_DEPTH = 8,
    MOST_BRICK_DEPTH = 86, // or neighbours drift apart, and find their halos gone from the cache
};

typedef struct {
    int32_t corner[AXES_2D];            // of the window
    int32_t from[AXES_3D], to[AXES_3D]; // the cells that it owns
    int32_t warps;
} Brick;

typedef struct {
    int steps;
    const Brick *bricks; // in the order in which they should start
    size_t count;        // 0 if no window fits in shared memory
    int most_warps, least_warps;
    size_t shared_bytes;
} BrickPlan;

// The problem's CPML must start and end on whole quads along x, and on whole patches along y.
// Sets the pool's `failed` if memory ran out.
BrickPlan brick_plan_create(const Problem *problem, const PatchMap *patches, int bulk_variables,
                            int steps, GpuLimits limits, Pool *pool);

// How many of the indices with from <= index < to lie in an axis's CPML.
SHARED_INLINE int32_t cpml_cells_between(const Problem *problem, Axis axis, int32_t from,
                                         int32_t to) {
    const CpmlAxis *cpml = &problem->cpml[axis];
    return (int32_t)(index_max(index_min(to, cpml->low) - index_max(from, 0), 0) +
                     index_max(index_min(to, problem->lattice.count[axis]) -
                                   index_max(from, cpml->high),
                               0));
}

// A block's shared memory holds these one after another: a margin of zeros, each warp's fields,
// another margin, psi for each quad of columns in each warp, and each warp's bulk poles.
// cuda/march_memory.cuh has the structs.
typedef struct {
    int32_t x_quads;            // of a warp that lie in the CPML along x
    int32_t fields, psi, poles; // where each part starts, in bytes
    int32_t size;
} SharedLayout;

SHARED_INLINE SharedLayout shared_layout(const Problem *problem, const Brick *brick, int steps,
                                         int bulk_variables) {
    enum { ROW = WINDOW_WIDTH * sizeof(Real), PATCH = PATCH_CELLS * sizeof(Real) };
    const int32_t x = brick->corner[AXIS_X], y = brick->corner[AXIS_Y], margin = 2 * steps * ROW;
    const int32_t y_warps =
        (cpml_cells_between(problem, AXIS_Y, y, y + PATCH_SIDE * brick->warps) + 1) / PATCH_SIDE;
    SharedLayout layout = {(cpml_cells_between(problem, AXIS_X, x, x + WINDOW_WIDTH) + QUAD - 1) /
                               QUAD,
                           margin, 0, 0, 0};
    layout.psi = 2 * margin + brick->warps * ((6 * steps + 13) * ROW + 4 * PATCH);
    layout.poles = layout.psi + (brick->warps * layout.x_quads + y_warps * WINDOW_QUADS) *
                                    (8 * steps + 2) * PATCH;
    layout.size =
        layout.poles + brick->warps * (steps + 1) * bulk_variables * AXES_3D * PATCH_SIDE * ROW;
    return layout;
}
