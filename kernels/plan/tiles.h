// Time blocking. A pass reads one copy of the state and writes the other, several steps later. Each
// tile loads a window, which is the cells that it owns and a halo as deep as the pass, steps all of
// it, and stores what it owns: the wrong values from past the window move in by one cell a step.
// A window may reach past the lattice, and around a periodic axis any number of times.
#pragma once

#include "cell/state.h"
#include "core/list.h"
#include "plan/spans.h"

// In the order in which a step applies them.
typedef enum { OPS_H_CURRENTS, OPS_E_CURRENTS, OPS_PROBES, OP_KIND_COUNT } SparseOpKind;

// A current or a probe in one window. Currents act in every window that holds their cell, and
// probes only in the owner's.
typedef struct {
    int32_t x, y; // from the window's corner
    Slot slot;
    uint32_t index; // of the current or the probe
} SparseOp;

// A window's own copy of a coupled site. Its indices count from the window's corner, and its state
// and its terms are the window's. The terms of sites past the window are left out.
typedef struct {
    CoupledSite own;
    uint32_t source, state_count; // its elements of STATE_COUPLED
    bool owned;
} WindowSite;

// A window's sites are sorted by y, then by slot and x.
typedef struct {
    size_t first_site, first_term, first_state; // among those of all windows
    uint32_t site_count, state_count;
    uint32_t shared_start; // on a GPU: the state's first byte of shared memory, or 0 for no room
} WindowCoupling;

typedef struct {
    int kind;        // the back end's own
    bool dense_only; // it has no currents, coupled sites or probes
    Box owned, window;
    size_t first_op[OP_KIND_COUNT + 1]; // sparse operations of one kind are sorted by y
    size_t detail;                      // which of the back end's own descriptions it has
    WindowCoupling coupling;
} Tile;

typedef struct {
    LIST(Tile) tiles; // they own each cell once
    LIST(SparseOp) ops;
    LIST(WindowSite) sites;
    LIST(CouplingTerm) terms;
    size_t state_count; // of all windows' sites
} TilePlan;

// Gives each tile its sparse operations and its coupled sites. False if memory ran out.
bool tile_plan_list_ops(TilePlan *plan, const Problem *problem);
void tile_plan_free(TilePlan *plan);

static inline bool tile_owns(const Tile *tile, int64_t x, int64_t y) {
    const Box *owned = &tile->owned;
    return x >= owned->from[AXIS_X] && x < owned->to[AXIS_X] && y >= owned->from[AXIS_Y] &&
           y < owned->to[AXIS_Y];
}

// Visits each image of an index's sites in a window, by y, then by slot and x.
typedef struct {
    const Lattice *lattice;
    const SpanIndex *index;
    Slot first_slot, last_slot;
    void (*visit)(void *context, const Tile *tile, const SiteSpan *span, int64_t x, int64_t y);
    void *context;
} WindowWalk;

void window_walk(const WindowWalk *walk, const Tile *tile);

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
