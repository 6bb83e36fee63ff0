#include "cpu/fused_rows.h"

#include "cpu/processor.h"
#include "cpu/wide.h"

#ifdef WIDE
_Static_assert((int)ROW_BLOCK == BLOCK_CELLS, "one register");

WIDE SHARED_INLINE Block block_at(const Real *row, int64_t i) {
    return _mm512_load_ps(row + i);
}

WIDE SHARED_INLINE Block field(bool has_gain, const Real *gain, Block flux, int64_t i) {
    return has_gain ? block_at(gain, i) * flux : flux;
}

// keep F + change. With the loop below, it rounds as the updates of common/cell.h do.
WIDE SHARED_INLINE Block next(bool has_keep, const Real *keep, Block flux, Block change,
                              int64_t i) {
    return has_keep ? block_fma(block_at(keep, i), flux, change) : flux + change;
}

// The block that starts `cells` into the lower of two neighbours.
#define STRADDLING(lower, upper, cells)                                                            \
    ((Block)_mm512_alignr_epi32((__m512i)(upper), (__m512i)(lower), cells))

WIDE SHARED_INLINE void fused_loop(FeatureSet with, const Row *row, const Row *below,
                                   const Row *above, int64_t from, int64_t to) {
    const bool gains_z = with & FEATURE_GAIN_Z, gains_xy = with & FEATURE_GAIN_XY;
    const bool keeps_z = with & FEATURE_KEEP_Z, keeps_xy = with & FEATURE_KEEP_XY;
    Real *flux_x = row->flux[SLOT_X], *flux_y = row->flux[SLOT_Y], *flux_z = row->flux[SLOT_Z];
    const Real *gain_x = row->gain[SLOT_X], *gain_y = row->gain[SLOT_Y],
               *gain_z = row->gain[SLOT_Z];
    const Real *keep_x = row->keep[SLOT_X], *keep_y = row->keep[SLOT_Y],
               *keep_z = row->keep[SLOT_Z];
    const Real *flux_below = below->flux[SLOT_X], *gain_below = below->gain[SLOT_X];
    const Real *flux_above = above->flux[SLOT_Z], *gain_above = above->gain[SLOT_Z];
    Block z = block_at(flux_z, from), fz = field(gains_z, gain_z, z, from);
    Block fy_left = field(gains_xy, gain_y, block_at(flux_y, from - ROW_BLOCK), from - ROW_BLOCK);
    for (int64_t i = from; i < to; i += ROW_BLOCK) {
        const Block z_right = block_at(flux_z, i + ROW_BLOCK);
        const Block fz_right = field(gains_z, gain_z, z_right, i + ROW_BLOCK);
        const Block fz_above = field(gains_z, gain_above, block_at(flux_above, i), i);
        const Block fx_below = field(gains_xy, gain_below, block_at(flux_below, i), i);
        const Block x = next(keeps_xy, keep_x, block_at(flux_x, i), fz - fz_above, i);
        const Block y =
            next(keeps_xy, keep_y, block_at(flux_y, i), STRADDLING(fz, fz_right, 1) - fz, i);
        const Block fx = field(gains_xy, gain_x, x, i), fy = field(gains_xy, gain_y, y, i);
        const Block curl = (fy - STRADDLING(fy_left, fy, ROW_BLOCK - 1)) - (fx - fx_below);
        _mm512_store_ps(flux_x + i, x);
        _mm512_store_ps(flux_y + i, y);
        _mm512_store_ps(flux_z + i, next(keeps_z, keep_z, z, curl, i));
        z = z_right;
        fz = fz_right;
        fy_left = fy;
    }
}

WIDE static void advance_fused(const Row *row, const Row *below, const Row *above, int from,
                               int to) {
    enum { COEFFICIENTS = FEATURE_GAIN_Z | FEATURE_KEEP_Z | FEATURE_GAIN_XY | FEATURE_KEEP_XY };
    _Static_assert(COEFFICIENTS == 15, "the lowest four bits");
    const FeatureSet with = (row->features & COEFFICIENTS) | (above->features & FEATURE_GAIN_Z) |
                            (below->features & FEATURE_GAIN_XY);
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
