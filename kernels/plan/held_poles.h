// Poles that a GPU's tile holds in registers. They must be of one family: in every cell a lone
// branch of equally many poles, which differ from cell to cell in their strengths alone. One
// dispersive material is such a family, and in TM so are its mixtures with plain dielectrics.
#pragma once

#include "plan/spans.h"
#include "plan/tiles.h"

enum { MOST_HELD_POLES = 2 };

// A PoleRun, as such a tile needs it. p of its first pole in column i is element origin + i.
typedef struct {
    int64_t origin;
    int32_t length;
    Real strength[MOST_HELD_POLES];
} HeldRun;

typedef struct {
    uint32_t pole_count;
    const Medium *member; // NULL until one is found
} PoleFamily;

// Whether all poles in a box within the lattice belong to the family. If it has no member yet, the
// first medium that could be one becomes it.
bool family_admits(PoleFamily *family, const Problem *problem, const SpanIndex *runs, Box box);

// Run n of the problem is number n + 1, and number 0 has no cells. NULL if memory ran out.
HeldRun *held_runs_create(const Problem *problem, Pool *pool);

// Writes the number of each cell's run into rows `pitch` apart, which start zeroed.
void held_runs_number(const Lattice *lattice, const SpanIndex *runs, Box window, Slot slot,
                      int64_t pitch, uint32_t *numbers);
