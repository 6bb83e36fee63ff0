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
    MOST_GENERAL_STEPS = REAL_WORDS == 1 ? 3 : 2, // with more than m on E
    MOST_POLE_STEPS = 2,                          // with more than one bulk variable
    MOST_MARCH_WARPS = REAL_WORDS == 1 ? 12 : 8,  // registers allow no more
    WINDOW_WIDTH = 64,
    WINDOW_QUADS = WINDOW_WIDTH / QUAD,
    BRICK_WIDTH = WINDOW_WIDTH - 2 * QUAD,
    PSI_BOX_WIDTH = 16, // the columns of psi along x that one copy stages
    LEAST_BRICK_DEPTH = 8,
    MOST_BRICK_DEPTH = 86, // or neighbours drift apart, and find their halos gone from the cache
};

typedef struct {
    int32_t corner[AXES_2D];            // of the window
    int32_t from[AXES_3D], to[AXES_3D]; // the cells that it owns
    int32_t warps;
    int32_t poles_from, poles_to; // the window has no bulk poles outside these planes
    int32_t shares_queue;         // whether shared memory has room for the psi along z
} Brick;

typedef struct {
    int steps;
    const Brick *bricks; // in the order in which they should start
    size_t count;        // 0 if no window fits in shared memory
    int most_warps;
    int band_count; // of windows, side by side along y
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

// A block's shared memory holds these one after another: a row for its copies' plan, a margin of
// zeros, each warp's fields, another margin, and the parts below. cuda/march_memory.cuh has the
// structs.
typedef struct {
    int32_t x_quads, x_boxes; // of a row that lie in the CPML along x
    int32_t y_warps;          // that lie in the CPML along y
    // Where each part starts, in bytes. The held psi and the queue pass from step to step.
    int32_t fields, staged_fields, poles, staged_psi[AXES_2D], held_psi, queue;
    int32_t size;
} SharedLayout;

SHARED_INLINE SharedLayout shared_layout(const Problem *problem, const Brick *brick, int steps,
                                         int bulk_variables) {
    enum { REAL = sizeof(Real), ROW = WINDOW_WIDTH * REAL, PATCH = PATCH_CELLS * REAL, PSI = 4 };
    const int32_t x = brick->corner[AXIS_X], y = brick->corner[AXIS_Y], margin = 2 * steps * ROW;
    const int32_t rows = PATCH_SIDE * brick->warps;
    const int32_t x_cells = cpml_cells_between(problem, AXIS_X, x, x + WINDOW_WIDTH);
    SharedLayout layout;
    layout.x_quads = (x_cells + QUAD - 1) / QUAD;
    layout.x_boxes = (x_cells + PSI_BOX_WIDTH - 1) / PSI_BOX_WIDTH;
    layout.y_warps = (cpml_cells_between(problem, AXIS_Y, y, y + rows) + 1) / PATCH_SIDE;
    layout.fields = ROW + margin;
    layout.staged_fields = layout.fields + brick->warps * (6 * steps + 1) * ROW + margin;
    layout.poles = layout.staged_fields + rows * SLOTS_3D * ROW;
    layout.staged_psi[AXIS_X] = layout.poles + (steps + 1) * rows * bulk_variables * AXES_3D * ROW;
    layout.staged_psi[AXIS_Y] =
        layout.staged_psi[AXIS_X] + layout.x_boxes * rows * PSI * PSI_BOX_WIDTH * REAL;
    layout.held_psi = layout.staged_psi[AXIS_Y] + layout.y_warps * PATCH_SIDE * PSI * ROW;
    layout.queue =
        layout.held_psi +
        (brick->warps * layout.x_quads + layout.y_warps * WINDOW_QUADS) * (8 * steps - 2) * PATCH;
    layout.size = layout.queue + brick->shares_queue * brick->warps * WINDOW_WIDTH / PATCH_SIDE *
                                     (4 * steps - 3) * PATCH;
    return layout;
}
