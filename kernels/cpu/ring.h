// The rows of a window that one thread holds in its cache, and their way from and to memory.
#pragma once

#include "cpu/rows.h"
#include "plan/tiles.h"

enum { RING_ROWS = 64 }; // a power of two, above the deepest pass and a sweep

// A row of one value. It stands in for a coefficient in all rows that have just that value, and so
// stays in the first-level cache.
typedef struct {
    Real *values;
    int64_t free_from; // from this row on, no row in the ring points to it
} Level;

typedef struct {
    RingRow rows[RING_ROWS]; // row y is rows[y % RING_ROWS]
    RingRow outside;         // all zero
    CpmlColumns columns;
    int depth;          // how many rows have memory of their own
    int stride;         // Reals from one of them to the next
    Real *memory;       // [depth][array][stride]
    Real *ones, *zeros; // stand in for m and g
    Level material_levels[SLOTS_2D], loss_levels[SLOTS_2D];
    Real *scratch; // of poles
    bool streams;  // whether stored fields bypass the cache

    const FeatureMap *map;
    const Tile *tile;
    int width;                // of the window
    FeatureSet last_features; // of the row that was loaded last
} Ring;

// For windows of up to `width` columns, `depth` rows at a time. False if memory ran out.
bool ring_create(Ring *ring, const FeatureMap *map, int width, int depth, size_t scratch_count,
                 Pool *pool);
void ring_start(Ring *ring, const Tile *tile);
void ring_load(Ring *ring, const State *in, int64_t y);
// Asks the cache for part `part` of `parts` of what ring_load and ring_store will touch.
void ring_prefetch(const Ring *ring, const State *in, const State *out, int64_t loaded,
                   int64_t stored, int part, int parts);
// Stores the owned cells of a row.
void ring_store(const Ring *ring, const State *out, int64_t y);

static inline const RingRow *ring_row(const Ring *ring, int64_t y) {
    return &ring->rows[y & (RING_ROWS - 1)];
}
