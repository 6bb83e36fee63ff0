// A whole step of a plane's row in one loop. A load that is shifted by a cell often straddles two
// cache lines, so the loop shifts registers instead.
#pragma once

#include "cpu/processor.h"
#include "cpu/rows.h"
#include "cpu/simd.h"

// One slot's coefficients along a row, and whether the loop reads them.
typedef struct {
    const Real *inverse_material, *conductance;
    bool has_material, has_loss;
} RowCoefficients;

SIMD_INLINE RowCoefficients coefficients_of(FeatureSet with, const RingRow *row, Slot slot) {
    return (RowCoefficients){row->inverse_material[slot], row->conductance[slot],
                             with & (slot == SLOT_EZ ? FEATURE_MATERIAL_Z : FEATURE_MATERIAL_XY),
                             with & (slot == SLOT_EZ ? FEATURE_LOSS_Z : FEATURE_LOSS_XY)};
}

// As next_field.
SIMD_INLINE Vector next_in_row(RowCoefficients row, Vector field, Vector curl, int64_t i) {
    curl = row.has_loss ? vector_fma(-vector_load(row.conductance + i), field, curl) : curl;
    return row.has_material ? vector_fma(vector_load(row.inverse_material + i), curl, field)
                            : field + curl;
}

SIMD_INLINE void fused_loop(FeatureSet with, const RingRow *row, const RingRow *below,
                            const RingRow *above, int64_t from, int64_t to) {
    const RowCoefficients of_x = coefficients_of(with, row, SLOT_HX),
                          of_y = coefficients_of(with, row, SLOT_HY),
                          of_z = coefficients_of(with, row, SLOT_EZ);
    Real *hx = row->field[SLOT_HX], *hy = row->field[SLOT_HY], *ez = row->field[SLOT_EZ];
    const Real *hx_below = below->field[SLOT_HX], *ez_above = above->field[SLOT_EZ];
    Vector z = vector_load(ez + from), y_left = vector_load(hy + from - VECTOR_CELLS);
    for (int64_t i = from; i < to; i += VECTOR_CELLS) {
        const Vector z_right = vector_load(ez + i + VECTOR_CELLS);
        const Vector x = next_in_row(of_x, vector_load(hx + i), z - vector_load(ez_above + i), i);
        const Vector y = next_in_row(of_y, vector_load(hy + i), cells_after(z, z_right) - z, i);
        const Vector curl = (y - cells_before(y_left, y)) - (x - vector_load(hx_below + i));
        vector_store(hx + i, x);
        vector_store(hy + i, y);
        vector_store(ez + i, next_in_row(of_z, z, curl, i));
        z = z_right;
        y_left = y;
    }
}

SIMD_TARGET static void advance_plane_row(const RingRow *row, const RingRow *below,
                                          const RingRow *above, int from, int to) {
    enum {
        COEFFICIENTS = FEATURE_MATERIAL_Z | FEATURE_LOSS_Z | FEATURE_MATERIAL_XY | FEATURE_LOSS_XY
    };
    _Static_assert(COEFFICIENTS == 15, "the lowest four bits");
    const FeatureSet with = row->features & COEFFICIENTS;
#define LOOP(constant) fused_loop(constant, row, below, above, from, to)
    SWITCH_OVER_FOUR_BITS(with, LOOP);
}
