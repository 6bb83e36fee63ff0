#include "cpu/fused_rows.h"

#include "cpu/processor.h"
#include "cpu/wide.h"

#ifdef WIDE
_Static_assert((int)ROW_BLOCK == BLOCK_CELLS, "one register");

WIDE SHARED_INLINE Block block_at(const Real *row, int64_t i) {
    return _mm512_load_ps(row + i);
}

WIDE SHARED_INLINE Block field(bool has_material, const Real *inverse_material, Block flux,
                               int64_t i) {
    return has_material ? block_at(inverse_material, i) * flux : flux;
}

// l F + change. With the loop below, it rounds as the updates of cell/cell.h do.
WIDE SHARED_INLINE Block next(bool has_loss, const Real *loss_factor, Block flux, Block change,
                              int64_t i) {
    return has_loss ? block_fma(block_at(loss_factor, i), flux, change) : flux + change;
}

// The block that starts `cells` into the lower of two neighbours.
#define STRADDLING(lower, upper, cells)                                                            \
    ((Block)_mm512_alignr_epi32((__m512i)(upper), (__m512i)(lower), cells))

WIDE SHARED_INLINE void fused_loop(FeatureSet with, const RingRow *row, const RingRow *below,
                                   const RingRow *above, int64_t from, int64_t to) {
    const bool materials_z = with & FEATURE_MATERIAL_Z, materials_xy = with & FEATURE_MATERIAL_XY;
    const bool losses_z = with & FEATURE_LOSS_Z, losses_xy = with & FEATURE_LOSS_XY;
    Real *flux_x = row->flux[SLOT_HX], *flux_y = row->flux[SLOT_HY], *flux_z = row->flux[SLOT_EZ];
    const Real *inverse_x = row->inverse_material[SLOT_HX],
               *inverse_y = row->inverse_material[SLOT_HY],
               *inverse_z = row->inverse_material[SLOT_EZ];
    const Real *loss_x = row->loss_factor[SLOT_HX], *loss_y = row->loss_factor[SLOT_HY],
               *loss_z = row->loss_factor[SLOT_EZ];
    const Real *flux_below = below->flux[SLOT_HX],
               *inverse_below = below->inverse_material[SLOT_HX];
    const Real *flux_above = above->flux[SLOT_EZ],
               *inverse_above = above->inverse_material[SLOT_EZ];
    Block z = block_at(flux_z, from), fz = field(materials_z, inverse_z, z, from);
    Block fy_left =
        field(materials_xy, inverse_y, block_at(flux_y, from - ROW_BLOCK), from - ROW_BLOCK);
    for (int64_t i = from; i < to; i += ROW_BLOCK) {
        const Block z_right = block_at(flux_z, i + ROW_BLOCK);
        const Block fz_right = field(materials_z, inverse_z, z_right, i + ROW_BLOCK);
        const Block fz_above = field(materials_z, inverse_above, block_at(flux_above, i), i);
        const Block fx_below = field(materials_xy, inverse_below, block_at(flux_below, i), i);
        const Block x = next(losses_xy, loss_x, block_at(flux_x, i), fz - fz_above, i);
        const Block y =
            next(losses_xy, loss_y, block_at(flux_y, i), STRADDLING(fz, fz_right, 1) - fz, i);
        const Block fx = field(materials_xy, inverse_x, x, i),
                    fy = field(materials_xy, inverse_y, y, i);
        const Block curl = (fy - STRADDLING(fy_left, fy, ROW_BLOCK - 1)) - (fx - fx_below);
        _mm512_store_ps(flux_x + i, x);
        _mm512_store_ps(flux_y + i, y);
        _mm512_store_ps(flux_z + i, next(losses_z, loss_z, z, curl, i));
        z = z_right;
        fz = fz_right;
        fy_left = fy;
    }
}

WIDE static void advance_fused(const RingRow *row, const RingRow *below, const RingRow *above,
                               int from, int to) {
    enum {
        COEFFICIENTS = FEATURE_MATERIAL_Z | FEATURE_LOSS_Z | FEATURE_MATERIAL_XY | FEATURE_LOSS_XY
    };
    _Static_assert(COEFFICIENTS == 15, "the lowest four bits");
    const FeatureSet with = (row->features & COEFFICIENTS) |
                            (above->features & FEATURE_MATERIAL_Z) |
                            (below->features & FEATURE_MATERIAL_XY);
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
