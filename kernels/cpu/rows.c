#include "cpu/rows.h"

#include "cpu/processor.h"

// What a loop includes. Every combination is compiled, with the rest left out.
enum { WITH_GAIN = 1, WITH_KEEP = 2, WITH_LAYER_X = 4, WITH_LAYER_Y = 8 };

SHARED_INLINE Real field(unsigned with, const Real *gain, const Real *flux, int64_t i) {
    return with & WITH_GAIN ? gain[i] * flux[i] : flux[i];
}

SHARED_INLINE void vector_loop(unsigned with, const Row *row, const Row *above,
                               const Columns *columns, int64_t from, int64_t to) {
    Real *flux_x = row->flux[SLOT_X], *flux_y = row->flux[SLOT_Y];
    Real *psi_x = row->psi[AXIS_X][PHASE_FIRST], *psi_y = row->psi[AXIS_Y][PHASE_FIRST];
    const Real *flux_z = row->flux[SLOT_Z], *flux_above = above->flux[SLOT_Z];
    const Real *gain = row->gain[SLOT_Z], *gain_above = above->gain[SLOT_Z];
    const Real *keep_x = row->keep[SLOT_X], *keep_y = row->keep[SLOT_Y];
    const Real *decay = columns->decay[PHASE_FIRST], *drive = columns->drive[PHASE_FIRST];
    const Real *scale = columns->scale[PHASE_FIRST];
    const Layer layer_y = row->layer[PHASE_FIRST];
    for (int64_t block = from; block < to; block += ROW_BLOCK) {
#pragma omp simd simdlen(ROW_BLOCK)
        for (int c = 0; c < ROW_BLOCK; c++) {
            const int64_t i = block + c;
            const Real here = field(with, gain, flux_z, i);
            Real along_x = field(with, gain, flux_z, i + 1) - here;
            Real along_y = field(with, gain_above, flux_above, i) - here;
            if (with & WITH_LAYER_X) {
                along_x = stretched(along_x, (Layer){decay[i], drive[i], scale[i]}, &psi_x[i]);
            }
            if (with & WITH_LAYER_Y) {
                along_y = stretched(along_y, layer_y, &psi_y[i]);
            }
            flux_x[i] = next_flux_x(flux_x[i], with & WITH_KEEP ? keep_x[i] : 1, along_y);
            flux_y[i] = next_flux_y(flux_y[i], with & WITH_KEEP ? keep_y[i] : 1, along_x);
        }
    }
}

SHARED_INLINE void scalar_loop(unsigned with, const Row *row, const Row *below,
                               const Columns *columns, int64_t from, int64_t to) {
    Real *flux_z = row->flux[SLOT_Z];
    Real *psi_x = row->psi[AXIS_X][PHASE_SECOND], *psi_y = row->psi[AXIS_Y][PHASE_SECOND];
    const Real *flux_x = row->flux[SLOT_X], *flux_y = row->flux[SLOT_Y];
    const Real *gain_x = row->gain[SLOT_X], *gain_y = row->gain[SLOT_Y];
    const Real *flux_below = below->flux[SLOT_X], *gain_below = below->gain[SLOT_X];
    const Real *keep = row->keep[SLOT_Z];
    const Real *decay = columns->decay[PHASE_SECOND], *drive = columns->drive[PHASE_SECOND];
    const Real *scale = columns->scale[PHASE_SECOND];
    const Layer layer_y = row->layer[PHASE_SECOND];
    for (int64_t block = from; block < to; block += ROW_BLOCK) {
#pragma omp simd simdlen(ROW_BLOCK)
        for (int c = 0; c < ROW_BLOCK; c++) {
            const int64_t i = block + c;
            Real along_x = field(with, gain_y, flux_y, i) - field(with, gain_y, flux_y, i - 1);
            Real along_y = field(with, gain_x, flux_x, i) - field(with, gain_below, flux_below, i);
            if (with & WITH_LAYER_X) {
                along_x = stretched(along_x, (Layer){decay[i], drive[i], scale[i]}, &psi_x[i]);
            }
            if (with & WITH_LAYER_Y) {
                along_y = stretched(along_y, layer_y, &psi_y[i]);
            }
            flux_z[i] = next_flux_z(flux_z[i], with & WITH_KEEP ? keep[i] : 1, along_x, along_y);
        }
    }
}

SHARED_INLINE void run_loop(unsigned with, Phase phase, const Row *row, const Row *neighbour,
                            const Columns *columns, int64_t from, int64_t to) {
#define LOOP(constant)                                                                             \
    (phase == PHASE_FIRST ? vector_loop(constant, row, neighbour, columns, from, to)               \
                          : scalar_loop(constant, row, neighbour, columns, from, to))
    SWITCH_OVER_FOUR_BITS(with, LOOP);
}

SIMD_CLONES void row_advance(Phase phase, const Row *row, const Row *neighbour,
                             const Columns *columns, int from, int to) {
    const bool vector = phase == PHASE_FIRST;
    const bool gains =
        (row->features | neighbour->features) & (vector ? FEATURE_GAIN_Z : FEATURE_GAIN_XY);
    const bool keeps = row->features & (vector ? FEATURE_KEEP_XY : FEATURE_KEEP_Z);
    const unsigned with =
        (gains ? WITH_GAIN : 0) | (keeps ? WITH_KEEP : 0) | (row->in_layer ? WITH_LAYER_Y : 0);
    while (from < to) {
        const bool inner = from >= columns->low && from < columns->high;
        const int end = inner ? columns->high : from < columns->low ? columns->low : to;
        run_loop(with | (inner ? 0 : WITH_LAYER_X), phase, row, neighbour, columns, from,
                 index_min(end, to));
        from = end;
    }
}
