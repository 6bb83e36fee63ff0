// The poles of one row of a window, while a thread holds it in its cache.
#pragma once

#include "cpu/pole_vectors.h"
#include "cpu/prefetch.h"
#include "cpu/rows.h"
#include "plan/tiles.h"

// The vectors of a group that have lanes in the window. A period may bring a group in again.
typedef struct {
    PoleGroup group;
    Slot slot;
    int64_t origin; // the lattice's column that lies, or would lie, in the window's first
    Real *state;
} HeldGroup;

enum { MASK_COLUMNS = 2 * ROW_BLOCK, MASK_BITS = 63 };

// A bit for every MASK_COLUMNS columns of a window.
typedef uint64_t ColumnMask;

typedef struct {
    ColumnMask h_columns; // covers the poles on H
    HeldGroup *groups;
    int first[PHASE_COUNT + 1]; // of each phase's groups
    Real *state;
} RowPoles;

// What a RowPoles must have room for.
typedef struct {
    size_t groups, state;
} RowPolesSize;

// The larger of `size` and what any row of a window needs.
RowPolesSize row_poles_size(const PoleVectors *poles, const Box *window, RowPolesSize size);
// Lists the groups of a window in the lattice's row j, and gives each its place in the row's state.
void row_poles_find(RowPoles *row, const PoleVectors *poles, const Box *window, int64_t j);
// Queues where the row's poles lie in one copy of the state.
void row_poles_prefetch(const RowPoles *row, const Real *copy, PrefetchQueue *queue);
void row_poles_load(const RowPoles *row, const Real *in);
// Stores the vectors in a tile's own columns. `streams` is as in Ring.
void row_poles_store(const RowPoles *row, const PoleVectors *poles, const Tile *tile, Real *out,
                     bool streams);
