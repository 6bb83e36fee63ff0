// One row of a plane's window, as the SIMD loops see it.
#pragma once

#include "cell/graded.h"
#include "cell/state.h"
#include "plan/features.h"

enum { ROW_BLOCK = 16 }; // cells: loops start and end on multiples of it

// Arrays start at the window's first column, and have a block to spare at either end.
typedef struct {
    Real *field[SLOTS_2D];
    const Real *inverse_material[SLOTS_2D], *conductance[SLOTS_2D]; // never NULL
    Real *psi[AXES_2D][PHASE_COUNT];
    CpmlCoefficients layer[PHASE_COUNT]; // along y: in the CPML, or on a graded grid
    Real span;                           // on a graded grid
    bool in_layer;
    FeatureSet features;
} RingRow;

// The CPML along x, by the window's columns. The blocks before `low` and from `high` on hold it.
// On a graded grid, all columns have their scale and span.
typedef struct {
    int low, high;
    Real *decay[PHASE_COUNT], *drive[PHASE_COUNT], *scale[PHASE_COUNT], *span;
} CpmlColumns;

// All that a row's step reads.
typedef struct {
    const RingRow *row;
    const Real *hx_below, *ez_above;
    const CpmlColumns *columns;
} RowStencil;

typedef enum { ROW_H = 1, ROW_E = 2, ROW_BOTH = ROW_H | ROW_E } RowPhases;
