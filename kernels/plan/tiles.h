// Time blocking. A pass reads one copy of the state and writes the other, several steps later. Each
// tile loads a window, which is the cells that it owns and a halo as deep as the pass, steps all of
// it, and stores what it owns: the wrong values from past the window move in by one cell a step.
// A window may reach past the lattice, and around a periodic axis any number of times.
#pragma once

#include "cell/state.h"
#include "core/list.h"

// In the order in which a step applies them.
typedef enum { OPS_H_CURRENTS, OPS_E_CURRENTS, OPS_PROBES, OP_KIND_COUNT } SparseOpKind;

// A current or a probe in one window. Currents act in every window that holds their cell, and
// probes only in the owner's.
typedef struct {
    int32_t x, y; // from the window's corner
    Slot slot;
    uint32_t index; // of the current or the probe
} SparseOp;

typedef struct {
    int kind;        // the back end's own
    bool dense_only; // it has no currents or probes
    Box owned, window;
    size_t first_op[OP_KIND_COUNT + 1]; // sparse operations of one kind are sorted by y
    size_t detail;                      // which of the back end's own descriptions it has
} Tile;

typedef struct {
    LIST(Tile) tiles; // they own each cell once
    LIST(SparseOp) ops;
} TilePlan;

// Gives each tile its sparse operations. False if memory ran out.
bool tile_plan_list_ops(TilePlan *plan, const Problem *problem);
void tile_plan_free(TilePlan *plan);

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
