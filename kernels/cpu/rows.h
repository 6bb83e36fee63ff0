// The SIMD loops of the tuned path. Each advances one row of a window by half a step.
#pragma once

#include "cell/state.h"
#include "plan/features.h"

enum { ROW_BLOCK = 16 }; // cells: loops start and end on multiples of it

// Arrays start at the window's first column, and have a block to spare at either end.
typedef struct {
    Real *field[SLOTS_2D];
    const Real *inverse_material[SLOTS_2D], *conductance[SLOTS_2D]; // never NULL
    Real *psi[AXES_2D][PHASE_COUNT];
    CpmlCoefficients layer[PHASE_COUNT]; // along y
    bool in_layer;
    FeatureSet features;
} RingRow;

// The CPML along x, by the window's columns. The blocks before `low` and from `high` on hold it.
typedef struct {
    int low, high;
    Real *decay[PHASE_COUNT], *drive[PHASE_COUNT], *scale[PHASE_COUNT];
} CpmlColumns;

// `neighbour` is the row above in the H phase, and the row below in the second.
void row_advance(Phase phase, const RingRow *row, const RingRow *neighbour,
                 const CpmlColumns *columns, int from, int to);
