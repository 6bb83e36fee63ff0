#include "cpu/rows.h"

#include "cpu/processor.h"

// What a loop includes. Every combination is compiled, with the rest left out.
enum { WITH_MATERIAL = 1, WITH_LOSS = 2, WITH_LAYER_X = 4, WITH_LAYER_Y = 8 };

SHARED_INLINE Real updated(unsigned with, Real field, const Real *inverse_material,
                           const Real *conductance, int64_t i, Real curl) {
    if (with & WITH_LOSS) {
        return next_field(field, inverse_material[i], conductance[i], curl);
    }
    return with & WITH_MATERIAL ? next_lossless_field(field, inverse_material[i], curl)
                                : field + curl;
}

SHARED_INLINE void h_loop(unsigned with, const RingRow *row, const RingRow *above,
                          const CpmlColumns *columns, int64_t from, int64_t to) {
    Real *hx = row->field[SLOT_HX], *hy = row->field[SLOT_HY];
    Real *psi_x = row->psi[AXIS_X][PHASE_H], *psi_y = row->psi[AXIS_Y][PHASE_H];
    const Real *ez = row->field[SLOT_EZ], *ez_above = above->field[SLOT_EZ];
    const Real *inverse_x = row->inverse_material[SLOT_HX],
               *inverse_y = row->inverse_material[SLOT_HY];
    const Real *loss_x = row->conductance[SLOT_HX], *loss_y = row->conductance[SLOT_HY];
    const Real *decay = columns->decay[PHASE_H], *drive = columns->drive[PHASE_H];
    const Real *scale = columns->scale[PHASE_H];
    const CpmlCoefficients layer_y = row->layer[PHASE_H];
    for (int64_t block = from; block < to; block += ROW_BLOCK) {
#pragma omp simd simdlen(ROW_BLOCK)
        for (int c = 0; c < ROW_BLOCK; c++) {
            const int64_t i = block + c;
            Real along_x = ez[i + 1] - ez[i], along_y = ez_above[i] - ez[i];
            if (with & WITH_LAYER_X) {
                along_x =
                    stretched(along_x, (CpmlCoefficients){decay[i], drive[i], scale[i]}, &psi_x[i]);
            }
            if (with & WITH_LAYER_Y) {
                along_y = stretched(along_y, layer_y, &psi_y[i]);
            }
            hx[i] = updated(with, hx[i], inverse_x, loss_x, i, -along_y);
            hy[i] = updated(with, hy[i], inverse_y, loss_y, i, along_x);
        }
    }
}

SHARED_INLINE void e_loop(unsigned with, const RingRow *row, const RingRow *below,
                          const CpmlColumns *columns, int64_t from, int64_t to) {
    Real *ez = row->field[SLOT_EZ];
    Real *psi_x = row->psi[AXIS_X][PHASE_E], *psi_y = row->psi[AXIS_Y][PHASE_E];
    const Real *hx = row->field[SLOT_HX], *hy = row->field[SLOT_HY];
    const Real *hx_below = below->field[SLOT_HX],
               *inverse_material = row->inverse_material[SLOT_EZ];
    const Real *conductance = row->conductance[SLOT_EZ];
    const Real *decay = columns->decay[PHASE_E], *drive = columns->drive[PHASE_E];
    const Real *scale = columns->scale[PHASE_E];
    const CpmlCoefficients layer_y = row->layer[PHASE_E];
    for (int64_t block = from; block < to; block += ROW_BLOCK) {
#pragma omp simd simdlen(ROW_BLOCK)
        for (int c = 0; c < ROW_BLOCK; c++) {
            const int64_t i = block + c;
            Real along_x = hy[i] - hy[i - 1], along_y = hx[i] - hx_below[i];
            if (with & WITH_LAYER_X) {
                along_x =
                    stretched(along_x, (CpmlCoefficients){decay[i], drive[i], scale[i]}, &psi_x[i]);
            }
            if (with & WITH_LAYER_Y) {
                along_y = stretched(along_y, layer_y, &psi_y[i]);
            }
            ez[i] = updated(with, ez[i], inverse_material, conductance, i, along_x - along_y);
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
        row->features & (vector ? FEATURE_MATERIAL_XY : FEATURE_MATERIAL_Z);
    const bool conductances = row->features & (vector ? FEATURE_LOSS_XY : FEATURE_LOSS_Z);
    const unsigned with = (inverse_materials ? WITH_MATERIAL : 0) | (conductances ? WITH_LOSS : 0) |
                          (row->in_layer ? WITH_LAYER_Y : 0);
    while (from < to) {
        const bool inner = from >= columns->low && from < columns->high;
        const int end = inner ? columns->high : from < columns->low ? columns->low : to;
        run_loop(with | (inner ? 0 : WITH_LAYER_X), phase, row, neighbour, columns, from,
                 index_min(end, to));
        from = end;
    }
}
