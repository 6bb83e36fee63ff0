#include "cpu/fused_rows.h"

#include "cpu/processor.h"
#include "cpu/wide.h"

#ifdef WIDE
_Static_assert((int)ROW_BLOCK == BLOCK_CELLS, "one register");

WIDE SHARED_INLINE Block block_at(const Real *row, int64_t i) {
    return _mm512_load_ps(row + i);
}

// One slot's coefficients along a row, and whether the loop reads them.
typedef struct {
    const Real *inverse_material, *conductance;
    bool has_material, has_loss;
} RowCoefficients;

SHARED_INLINE RowCoefficients coefficients_of(FeatureSet with, const RingRow *row, Slot slot) {
    return (RowCoefficients){row->inverse_material[slot], row->conductance[slot],
                             with & (slot == SLOT_EZ ? FEATURE_MATERIAL_Z : FEATURE_MATERIAL_XY),
                             with & (slot == SLOT_EZ ? FEATURE_LOSS_Z : FEATURE_LOSS_XY)};
}

// Rounds as next_field does.
WIDE SHARED_INLINE Block next(RowCoefficients row, Block field, Block curl, int64_t i) {
    curl = row.has_loss ? block_fma(-block_at(row.conductance, i), field, curl) : curl;
    return row.has_material ? block_fma(block_at(row.inverse_material, i), curl, field)
                            : field + curl;
}

// The block that starts `cells` into the lower of two neighbours.
#define STRADDLING(lower, upper, cells)                                                            \
    ((Block)_mm512_alignr_epi32((__m512i)(upper), (__m512i)(lower), cells))

WIDE SHARED_INLINE void fused_loop(FeatureSet with, const RingRow *row, const RingRow *below,
                                   const RingRow *above, int64_t from, int64_t to) {
    const RowCoefficients of_x = coefficients_of(with, row, SLOT_HX),
                          of_y = coefficients_of(with, row, SLOT_HY),
                          of_z = coefficients_of(with, row, SLOT_EZ);
    Real *hx = row->field[SLOT_HX], *hy = row->field[SLOT_HY], *ez = row->field[SLOT_EZ];
    const Real *hx_below = below->field[SLOT_HX], *ez_above = above->field[SLOT_EZ];
    Block z = block_at(ez, from), y_left = block_at(hy, from - ROW_BLOCK);
    for (int64_t i = from; i < to; i += ROW_BLOCK) {
        const Block z_right = block_at(ez, i + ROW_BLOCK);
        const Block x = next(of_x, block_at(hx, i), z - block_at(ez_above, i), i);
        const Block y = next(of_y, block_at(hy, i), STRADDLING(z, z_right, 1) - z, i);
        const Block curl = (y - STRADDLING(y_left, y, ROW_BLOCK - 1)) - (x - block_at(hx_below, i));
        _mm512_store_ps(hx + i, x);
        _mm512_store_ps(hy + i, y);
        _mm512_store_ps(ez + i, next(of_z, z, curl, i));
        z = z_right;
        y_left = y;
    }
}

WIDE static void advance_fused(const RingRow *row, const RingRow *below, const RingRow *above,
                               int from, int to) {
    enum {
        COEFFICIENTS = FEATURE_MATERIAL_Z | FEATURE_LOSS_Z | FEATURE_MATERIAL_XY | FEATURE_LOSS_XY
    };
    _Static_assert(COEFFICIENTS == 15, "the lowest four bits");
    const FeatureSet with = row->features & COEFFICIENTS;
#define LOOP(constant) fused_loop(constant, row, below, above, from, to)
    SWITCH_OVER_FOUR_BITS(with, LOOP);
}

FusedStep *fused_step(void) {
    return processor_is_wide() ? advance_fused : NULL;
}
#else
FusedStep *fused_step(void) {
    return NULL;
}
#endif
