// Time blocking. A pass reads one copy of the state and writes the other, several steps later. Each
// tile loads a window, which is the cells that it owns and a halo as deep as the pass, steps all of
// it, and stores what it owns: the wrong values from past the window move in by one cell a step.
// A window may reach past the lattice, and around a periodic axis any number of times.
#pragma once

#include "cell/poles.h"
#include "cell/state.h"
#include "core/list.h"

// In the order in which a step applies them.
typedef enum {
    MARKS_FIRST_CURRENTS,
    MARKS_FIRST_POLES,
    MARKS_SECOND_CURRENTS,
    MARKS_SECOND_POLES,
    MARKS_PROBES,
    MARK_KIND_COUNT
} MarkKind;

// A current, a tap or a piece of a pole run, in one window. Currents and poles act in every window
// that holds their cell, and taps only in the owner's.
typedef struct {
    int32_t x, y; // from the window's corner
    int32_t length;
    Slot slot;
    uint32_t index; // of the current or the tap
    // Poles only.
    Medium medium;
    int32_t owned_from, owned_to; // which of its cells
    int32_t stride;               // the whole run's length
    size_t state;                 // the first cell's element of STATE_POLES
    size_t scratch; // the same within the tile's scratch, where the stride is `length`
} Mark;

typedef struct {
    int kind;      // the back end's own
    bool unmarked; // it has nothing to mark, or holds its poles in another way
    Box owned, window;
    size_t first_mark[MARK_KIND_COUNT + 1]; // marks of one kind are sorted by y
    size_t first_scratch, scratch_count;    // Reals that hold the window's poles within a pass
    size_t first_number, first_pole;        // of the poles that it holds: see gpu_tiling.h
} Tile;

typedef struct {
    LIST(Tile) tiles; // they own each cell once
    LIST(Mark) marks;
    size_t scratch_count;
} TilePlan;

// Gives each tile its marks. False if memory ran out.
bool tile_plan_mark(TilePlan *plan, const Problem *problem);
void tile_plan_free(TilePlan *plan);

// The pole state of a pass, and the scratch of one tile.
typedef struct {
    Real *in, *out, *scratch;
} PoleArrays;

// Every step of a pass leaves the poles here.
SHARED_INLINE PoleState mark_scratch(const Mark *mark, PoleArrays arrays) {
    const PoleState held = {arrays.scratch + mark->scratch, (size_t)mark->length};
    return held;
}

SHARED_INLINE PoleState mark_poles_before(const Mark *mark, PoleArrays arrays, bool first_step) {
    const PoleState stored = {arrays.in + mark->state, (size_t)mark->stride};
    return first_step ? stored : mark_scratch(mark, arrays);
}

// After the last step: copies out the owned ones among every LANE_STRIDEth cell from `first` on.
SHARED_INLINE void mark_store_poles(const Mark *mark, PoleArrays arrays, int first) {
    const int32_t from =
        first + (int32_t)round_up(index_max(mark->owned_from - first, 0), LANE_STRIDE);
    ROLLED for (size_t k = 0; k < 2 * (size_t)mark->medium.pole_count; k++) {
        const Real *held = mark_scratch(mark, arrays).at + k * mark->length;
        Real *stored = arrays.out + mark->state + k * mark->stride;
        ROLLED for (int32_t c = from; c < mark->owned_to; c += LANE_STRIDE) {
            stored[c] = held[c];
        }
    }
}

// The cells from `index` on that are neighbours in memory too: they end at `end`, or at the
// lattice's edge. `source` is the first one's index within the lattice, or -1 past a closed end.
typedef struct {
    int64_t source, length;
} Strand;

SHARED_INLINE Strand strand_from(const Lattice *lattice, int64_t index, int64_t end) {
    const int64_t source = lattice_wrap(lattice, AXIS_X, index);
    const int64_t reach = source >= 0 ? lattice->count[AXIS_X] - source
                          : index < 0 ? -index
                                      : end - index;
    const Strand strand = {source, index_min(reach, end - index)};
    return strand;
}
