// Where the loops of a volume find a row's arrays.
#pragma once

#include "cell/yee.h"
#include "core/pool.h"

enum { VOLUME_BLOCK = 16 }; // cells: a stretch starts on a multiple of it

// The cells of a row with from <= i < to.
typedef struct {
    int64_t j, k, from, to;
} RowStretch;

// The coefficients of one slot along a row. Where a row repeats an earlier one, these point to that
// one, which is likely to be in the cache. Rows of m = 1 and of g = 0 are `ones` and `zeros`.
typedef struct {
    const Real *inverse_material, *conductance;
} SlotCoefficients;

typedef struct {
    const FieldView *view;
    const Real *zeros, *ones;                    // a row of each
    SlotCoefficients *coefficients[PHASE_COUNT]; // by row and axis; NULL if the phase has none
    Lattice psi_lattices[AXES_3D];
    Real *psi[AXES_3D][PHASE_COUNT][2]; // by component, as in StateArray
} VolumeRows;

// Sets the pool's `failed` if memory ran out.
void volume_rows_create(VolumeRows *rows, const FieldView *view, int threads, Pool *pool);

// From column 0 on. No array is NULL.
SHARED_INLINE PoleSites volume_row_sites(const VolumeRows *rows, Slot slot, int64_t j, int64_t k) {
    const Lattice *lattice = &rows->view->problem.lattice;
    const int64_t row = k * lattice->count[AXIS_Y] + j;
    const SlotCoefficients *table = rows->coefficients[slot_phase(slot)];
    const SlotCoefficients own = table ? table[row * AXES_3D + slot_axis(slot)]
                                       : (SlotCoefficients){rows->ones, rows->zeros};
    return (PoleSites){rows->view->state.array[slot] + row * lattice->pitch, own.inverse_material,
                       own.conductance};
}
