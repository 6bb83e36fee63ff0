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
    OPS_H_CURRENTS,
    OPS_H_POLES,
    OPS_E_CURRENTS,
    OPS_E_POLES,
    OPS_PROBES,
    OP_KIND_COUNT
} SparseOpKind;

// A current, a probe or a piece of a pole run, in one window. Currents and poles act in every
// window that holds their cell, and probes only in the owner's.
typedef struct {
    int32_t x, y; // from the window's corner
    int32_t length;
    Slot slot;
    uint32_t index; // of the current or the probe
    // Poles only.
    Medium medium;
    int32_t owned_from, owned_to; // which of its cells
    int32_t stride;               // the whole run's length
    size_t state;                 // the first cell's element of STATE_POLES
    size_t scratch; // the same within the tile's scratch, where the stride is `length`
} SparseOp;

typedef struct {
    int kind;        // the back end's own
    bool dense_only; // it has no currents or probes, or holds its poles in another way
    Box owned, window;
    size_t first_op[OP_KIND_COUNT + 1];  // sparse operations of one kind are sorted by y
    size_t first_scratch, scratch_count; // Reals that hold the window's poles within a pass
    size_t detail;                       // which of the back end's own descriptions it has
} Tile;

typedef struct {
    LIST(Tile) tiles; // they own each cell once
    LIST(SparseOp) ops;
    size_t scratch_count;
} TilePlan;

// Gives each tile its sparse operations. False if memory ran out.
bool tile_plan_list_ops(TilePlan *plan, const Problem *problem);
void tile_plan_free(TilePlan *plan);

// The pole state of a pass, and the scratch of one tile.
typedef struct {
    Real *in, *out, *scratch;
} PoleArrays;

// Every step of a pass leaves the poles here.
SHARED_INLINE PoleState op_scratch(const SparseOp *op, PoleArrays arrays) {
    const PoleState held = {arrays.scratch + op->scratch, (size_t)op->length};
    return held;
}

SHARED_INLINE PoleState op_poles_before(const SparseOp *op, PoleArrays arrays, bool first_step) {
    const PoleState stored = {arrays.in + op->state, (size_t)op->stride};
    return first_step ? stored : op_scratch(op, arrays);
}

// After the last step: copies out the owned ones among every LANE_STRIDEth cell from `first` on.
SHARED_INLINE void op_store_poles(const SparseOp *op, PoleArrays arrays, int first) {
    const int32_t from =
        first + (int32_t)round_up(index_max(op->owned_from - first, 0), LANE_STRIDE);
    ROLLED for (size_t k = 0; k < 2 * (size_t)op->medium.pole_count; k++) {
        const Real *held = op_scratch(op, arrays).at + k * op->length;
        Real *stored = arrays.out + op->state + k * op->stride;
        ROLLED for (int32_t c = from; c < op->owned_to; c += LANE_STRIDE) {
            stored[c] = held[c];
        }
    }
}

// The cells from `index` on that are neighbours in memory too: they end at `end`, or at the
// lattice's edge. `source` is the first one's index within the lattice, or -1 past a closed end.
typedef struct {
    int64_t source, length;
} ContiguousCells;

SHARED_INLINE ContiguousCells contiguous_from(const Lattice *lattice, int64_t index, int64_t end) {
    const int64_t source = lattice_wrap(lattice, AXIS_X, index);
    const int64_t reach = source >= 0 ? lattice->count[AXIS_X] - source
                          : index < 0 ? -index
                                      : end - index;
    const ContiguousCells cells = {source, index_min(reach, end - index)};
    return cells;
}
