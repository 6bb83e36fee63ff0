#include "cpu/rows.h"

#include "cpu/processor.h"

// What a loop includes. Every combination is compiled, with the rest left out.
enum { WITH_MATERIAL = 1, WITH_LOSS = 2, WITH_LAYER_X = 4, WITH_LAYER_Y = 8 };

SHARED_INLINE Real field(unsigned with, const Real *inverse_material, const Real *flux, int64_t i) {
    return with & WITH_MATERIAL ? inverse_material[i] * flux[i] : flux[i];
}

SHARED_INLINE void h_loop(unsigned with, const RingRow *row, const RingRow *above,
                          const CpmlColumns *columns, int64_t from, int64_t to) {
    Real *flux_x = row->flux[SLOT_HX], *flux_y = row->flux[SLOT_HY];
    Real *psi_x = row->psi[AXIS_X][PHASE_H], *psi_y = row->psi[AXIS_Y][PHASE_H];
    const Real *flux_z = row->flux[SLOT_EZ], *flux_above = above->flux[SLOT_EZ];
    const Real *inverse_material = row->inverse_material[SLOT_EZ],
               *inverse_above = above->inverse_material[SLOT_EZ];
    const Real *loss_x = row->loss_factor[SLOT_HX], *loss_y = row->loss_factor[SLOT_HY];
    const Real *decay = columns->decay[PHASE_H], *drive = columns->drive[PHASE_H];
    const Real *scale = columns->scale[PHASE_H];
    const CpmlCoefficients layer_y = row->layer[PHASE_H];
    for (int64_t block = from; block < to; block += ROW_BLOCK) {
#pragma omp simd simdlen(ROW_BLOCK)
        for (int c = 0; c < ROW_BLOCK; c++) {
            const int64_t i = block + c;
            const Real here = field(with, inverse_material, flux_z, i);
            Real along_x = field(with, inverse_material, flux_z, i + 1) - here;
            Real along_y = field(with, inverse_above, flux_above, i) - here;
            if (with & WITH_LAYER_X) {
                along_x =
                    stretched(along_x, (CpmlCoefficients){decay[i], drive[i], scale[i]}, &psi_x[i]);
            }
            if (with & WITH_LAYER_Y) {
                along_y = stretched(along_y, layer_y, &psi_y[i]);
            }
            flux_x[i] = next_flux_x(flux_x[i], with & WITH_LOSS ? loss_x[i] : 1, along_y);
            flux_y[i] = next_flux_y(flux_y[i], with & WITH_LOSS ? loss_y[i] : 1, along_x);
        }
    }
}

SHARED_INLINE void e_loop(unsigned with, const RingRow *row, const RingRow *below,
                          const CpmlColumns *columns, int64_t from, int64_t to) {
    Real *flux_z = row->flux[SLOT_EZ];
    Real *psi_x = row->psi[AXIS_X][PHASE_E], *psi_y = row->psi[AXIS_Y][PHASE_E];
    const Real *flux_x = row->flux[SLOT_HX], *flux_y = row->flux[SLOT_HY];
    const Real *inverse_x = row->inverse_material[SLOT_HX],
               *inverse_y = row->inverse_material[SLOT_HY];
    const Real *flux_below = below->flux[SLOT_HX],
               *inverse_below = below->inverse_material[SLOT_HX];
    const Real *loss_factor = row->loss_factor[SLOT_EZ];
    const Real *decay = columns->decay[PHASE_E], *drive = columns->drive[PHASE_E];
    const Real *scale = columns->scale[PHASE_E];
    const CpmlCoefficients layer_y = row->layer[PHASE_E];
    for (int64_t block = from; block < to; block += ROW_BLOCK) {
#pragma omp simd simdlen(ROW_BLOCK)
        for (int c = 0; c < ROW_BLOCK; c++) {
            const int64_t i = block + c;
            Real along_x =
                field(with, inverse_y, flux_y, i) - field(with, inverse_y, flux_y, i - 1);
            Real along_y =
                field(with, inverse_x, flux_x, i) - field(with, inverse_below, flux_below, i);
            if (with & WITH_LAYER_X) {
                along_x =
                    stretched(along_x, (CpmlCoefficients){decay[i], drive[i], scale[i]}, &psi_x[i]);
            }
            if (with & WITH_LAYER_Y) {
                along_y = stretched(along_y, layer_y, &psi_y[i]);
            }
            flux_z[i] =
                next_flux_z(flux_z[i], with & WITH_LOSS ? loss_factor[i] : 1, along_x, along_y);
        }
    }
}

SHARED_INLINE void run_loop(unsigned with, Phase phase, const RingRow *row,
                            const RingRow *neighbour, const CpmlColumns *columns, int64_t from,
                            int64_t to) {
#define LOOP(constant)                                                                             \
    (phase == PHASE_H ? h_loop(constant, row, neighbour, columns, from, to)                        \
                      : e_loop(constant, row, neighbour, columns, from, to))
    SWITCH_OVER_FOUR_BITS(with, LOOP);
}

SIMD_CLONES void row_advance(Phase phase, const RingRow *row, const RingRow *neighbour,
                             const CpmlColumns *columns, int from, int to) {
    const bool vector = phase == PHASE_H;
    const bool inverse_materials =
        (row->features | neighbour->features) & (vector ? FEATURE_MATERIAL_Z : FEATURE_MATERIAL_XY);
    const bool loss_factors = row->features & (vector ? FEATURE_LOSS_XY : FEATURE_LOSS_Z);
    const unsigned with = (inverse_materials ? WITH_MATERIAL : 0) | (loss_factors ? WITH_LOSS : 0) |
                          (row->in_layer ? WITH_LAYER_Y : 0);
    while (from < to) {
        const bool inner = from >= columns->low && from < columns->high;
        const int end = inner ? columns->high : from < columns->low ? columns->low : to;
        run_loop(with | (inner ? 0 : WITH_LAYER_X), phase, row, neighbour, columns, from,
                 index_min(end, to));
        from = end;
    }
}
