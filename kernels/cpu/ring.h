// The rows of a window that one thread holds in its cache, and their way from and to memory.
#pragma once

#include "cpu/prefetch.h"
#include "cpu/ring_poles.h"
#include "plan/tiles.h"

enum { RING_ROWS = 128 }; // a power of two, above the rows of the deepest pass and a sweep

// A row of one value. It stands in for a coefficient in all rows that have just that value, and so
// stays in the first-level cache.
typedef struct {
    Real *values;
    int64_t free_from; // from this row on, no row in the ring points to it
} Level;

typedef struct {
    RingRow rows[RING_ROWS];   // row y is rows[y % RING_ROWS]
    RowPoles poles[RING_ROWS]; // likewise
    CpmlColumns columns;
    int depth;    // how many rows have memory of their own, for the current tile
    int stride;   // Reals from one of them to the next
    Real *memory; // [depth][array][stride]
    size_t pole_stride;
    Real *pole_memory;  // [depth][pole_stride]
    Real *ones, *zeros; // stand in for m and g
    Level material_levels[SLOTS_2D], loss_levels[SLOTS_2D];
    Real *coupled_state; // of the window's coupled sites
    bool streams;        // whether stored fields bypass the cache

    const FeatureMap *map;
    const PoleVectors *vectors;
    const Tile *tile;
    int width; // of the window
} Ring;

// What a ring must hold: `depth` rows of up to `width` columns, their poles, and the state of a
// window's coupled sites.
typedef struct {
    int width, depth;
    RowPolesSize poles;
    size_t coupled_state;
} RingSize;

// False if memory ran out.
bool ring_create(Ring *ring, const FeatureMap *map, const PoleVectors *vectors, RingSize size,
                 Pool *pool);
// `depth` is at most that of its RingSize.
void ring_start(Ring *ring, const Tile *tile, int depth);
// Finds the poles of row y and queues what ring_load will read. It must come before that.
void ring_prepare_load(Ring *ring, const State *in, int64_t y, PrefetchQueue *queue);
void ring_load(Ring *ring, const State *in, int64_t y);
// Queues what ring_store will write.
void ring_prepare_store(const Ring *ring, const State *out, int64_t y, PrefetchQueue *queue);
// Stores the owned cells of a row.
void ring_store(const Ring *ring, const State *out, int64_t y);

static inline const RingRow *ring_row(const Ring *ring, int64_t y) {
    return &ring->rows[y & (RING_ROWS - 1)];
}

static inline const RowPoles *ring_poles(const Ring *ring, int64_t y) {
    return &ring->poles[y & (RING_ROWS - 1)];
}
