// What the steps that make a GpuTiling share.
#pragma once

#include "plan/gpu_tiling.h"

// Rows of a column of tiles that are filled with one dispersive medium.
typedef struct {
    Box owned;
    TileKind kind;
} Filled;

typedef struct {
    const Problem *problem;
    const PoleLayout *layout;
    GpuLimits limits;
    GpuTiling *tiling;
    FeatureMap map;
    SpanIndex runs;
    int64_t halo;
    LIST(Filled) filled; // they become tiles last, when it is known how much work a pass has
    bool failed;
} Tiler;

// The most cells that a tile can own along an axis. For strips, only along x.
static inline int64_t owned_extent(const Tiler *tiler, TileKind kind, Axis axis) {
    const TileShape shape = TILE_SHAPES[kind];
    const int window =
        axis == AXIS_X ? shape.lanes * QUAD : TILE_THREADS / shape.lanes * shape.rows;
    return window - 2 * tiler->halo;
}

static inline Box with_halo(const Tiler *tiler, Box box) {
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        box.from[axis] -= tiler->halo;
        box.to[axis] += tiler->halo;
    }
    return box;
}

static inline bool reaches_layer(const Problem *problem, const Box *window, Axis axis) {
    const CpmlAxis *cpml = &problem->cpml[axis];
    return index_max(window->from[axis], 0) < cpml->low ||
           index_min(window->to[axis], problem->lattice.count[axis]) > cpml->high;
}

// Covers a box with tiles of one kind, or with whichever general kinds suit for TILE_GENERAL. If a
// fast kind has no room for the poles, it adds no tiles and returns false.
bool tiler_cover(Tiler *tiler, Box box, TileKind kind);
// Moves all that another tiler has made to this one. Neither has cut any strips yet.
void tiler_absorb(Tiler *tiler, Tiler *part);
// Cuts what is filled into tiles of strips.
void tiler_cut_filled(Tiler *tiler);
