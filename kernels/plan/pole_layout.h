// Where a GPU's tiles find the state of the poles. A run in the bulk of a material is aligned: each
// of its variables is padded with zeros to whole sectors, so that a quad of cells is one in memory.
#pragma once

#include "plan/tile_kinds.h"

enum { MOST_ALIGNED_POLES = 16 };

typedef struct {
    Problem problem;        // with the runs' first_state, and pole_state_count, of this layout
    const int32_t *strides; // for each run, from one of its variables to the next
    const bool *is_bulk;    // for each medium
} PoleLayout;

// Sets the pool's `failed` if memory ran out.
PoleLayout pole_layout_create(const Problem *problem, Pool *pool);

static inline bool run_is_aligned(const PoleLayout *layout, const PoleRun *run) {
    return layout->is_bulk[run->medium] && run->length >= QUAD;
}

// Bit k says whether pole k of an aligned run's medium has a p.
uint32_t poles_with_p(const Problem *problem, const Medium *medium);
