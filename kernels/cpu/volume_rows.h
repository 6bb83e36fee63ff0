// The SIMD loops of a volume. Each advances one row by half a step, in place.
#pragma once

#include "cell/yee.h"
#include "core/pool.h"

typedef struct {
    const FieldView *view;
    const Real *zeros, *ones; // a row of each
    // Along y and z, a row of equal values for each index in the layers, so that one loop serves
    // all axes.
    const Real *decay[AXES_3D][PHASE_COUNT], *drive[AXES_3D][PHASE_COUNT];
    const Real *scale[AXES_3D][PHASE_COUNT];
} VolumeRows;

// Sets the pool's `failed` if memory ran out.
void volume_rows_create(VolumeRows *rows, const FieldView *view, Pool *pool);
void volume_row_advance(const VolumeRows *rows, Phase phase, int64_t j, int64_t k);
