// Tiles that are filled with one dispersive medium. A window with p and q in every cell would be so
// small that its halo took half of the work. So these tiles are tall, and their rows flow through
// the registers from the bottom to the top, each row one step behind the one above it.
//
// A warp holds a few rows, takes as many steps, and hands its lowest row on. The warps that take a
// pass's steps in turn are the stages of a strip, and a tile is a few strips above each other.
#pragma once

#include "plan/pole_layout.h"
#include "plan/spans.h"
#include "plan/tiles.h"

enum {
    MOST_STRIP_POLES = 5,
    STRIP_ROWS_AHEAD = 4, // that are on their way from memory
};

#ifdef __cplusplus
#define SHAPE_FUNCTION __host__ __device__ constexpr
#else
#define SHAPE_FUNCTION static inline
#endif

SHAPE_FUNCTION int strip_stages(TileShape shape) {
    return MOST_GPU_DEPTH / shape.rows;
}

SHAPE_FUNCTION int strips_in_tile(TileShape shape) {
    return TILE_WARPS / strip_stages(shape);
}

// Of a cell that have poles.
SHAPE_FUNCTION int strip_pole_slots(TileShape shape) {
    return shape.features & FEATURE_POLES_Z ? 1 : 2;
}

// Of a cell: the fields, and then by slot and pole any p, and q.
SHAPE_FUNCTION int strip_variables(TileShape shape) {
    return SLOTS_2D + strip_pole_slots(shape) * shape.poles * (shape.has_p ? 2 : 1);
}

// The rows in shared memory: those on their way to the first stage, and two between any two stages.
SHAPE_FUNCTION int strip_buffers(TileShape shape) {
    return STRIP_ROWS_AHEAD + 2 * (strip_stages(shape) - 1);
}

SHAPE_FUNCTION size_t strips_shared_bytes(TileShape shape) {
    return sizeof(Real) * QUAD * WARP_LANES * strip_variables(shape) * strip_buffers(shape) *
           strips_in_tile(shape);
}

// Where one slot of a window's row has its poles, in quads of STATE_POLES.
typedef struct __attribute__((aligned(8))) {
    uint32_t first, stride;
} StripRow;

typedef struct {
    Pole poles[MOST_STRIP_POLES]; // zeros past the medium's own
    uint32_t with_q, with_p;      // a bit for each pole that has one
    size_t first_row;             // the window's StripRows, by row and then slot
} StripMedium;

typedef struct {
    LIST(StripMedium) media;
    LIST(StripRow) rows;
} StripLists;

// The medium, if a single aligned run of it crosses each row of a box in all slots of a phase.
const Medium *medium_filling(const PoleLayout *layout, const SpanIndex *runs, Box box, Phase phase);

// Whether a kind of strips has room for a medium's poles.
bool strips_take(TileKind kind, const Problem *problem, const Medium *medium);

// Appends the StripMedium of a tile. False if memory ran out.
bool strips_add(StripLists *lists, const PoleLayout *layout, const SpanIndex *runs,
                const Tile *tile);
void strips_free(StripLists *lists);
