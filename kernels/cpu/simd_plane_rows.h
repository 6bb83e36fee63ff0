// A step of a plane's row, or half of one. A load that is shifted by a cell often straddles two
// cache lines, so the loop shifts registers instead.
#pragma once

#include "cpu/processor.h"
#include "cpu/rows.h"
#include "cpu/simd.h"

enum {
    H_COEFFICIENTS = FEATURE_MATERIAL_XY | FEATURE_LOSS_XY,
    E_COEFFICIENTS = FEATURE_MATERIAL_Z | FEATURE_LOSS_Z,
    ALL_COEFFICIENTS = H_COEFFICIENTS | E_COEFFICIENTS,
};

// What a loop includes.
typedef struct {
    RowPhases phases;
    FeatureSet coefficients;
    bool layer[AXES_2D];
} PlaneVariant;

// As next_field.
SIMD_INLINE Vector next_in_row(PlaneVariant with, const RingRow *row, Slot slot, int64_t i,
                               Vector field, Vector curl) {
    if (with.coefficients & (slot == SLOT_EZ ? FEATURE_LOSS_Z : FEATURE_LOSS_XY)) {
        curl = vector_fma(-vector_load(row->conductance[slot] + i), field, curl);
    }
    return with.coefficients & (slot == SLOT_EZ ? FEATURE_MATERIAL_Z : FEATURE_MATERIAL_XY)
               ? vector_fma(vector_load(row->inverse_material[slot] + i), curl, field)
               : field + curl;
}

// A difference along an axis, after its CPML.
SIMD_INLINE Vector through_layer(PlaneVariant with, const RingRow *row, const CpmlColumns *columns,
                                 Axis axis, Phase phase, int64_t i, Vector difference) {
    if (!with.layer[axis]) {
        return difference;
    }
    const CpmlCoefficients layer = row->layer[phase];
    const bool x = axis == AXIS_X;
    Vector psi = vector_load(row->psi[axis][phase] + i);
    difference = vector_stretched(
        difference, x ? vector_load(columns->decay[phase] + i) : vector_of(layer.decay),
        x ? vector_load(columns->drive[phase] + i) : vector_of(layer.drive),
        x ? vector_load(columns->scale[phase] + i) : vector_of(layer.scale), &psi);
    vector_store(row->psi[axis][phase] + i, psi);
    return difference;
}

SIMD_INLINE void plane_loop(PlaneVariant with, const RowStencil *stencil, int64_t from,
                            int64_t to) {
    const RingRow *row = stencil->row;
    const CpmlColumns *columns = stencil->columns;
    Real *hx = row->field[SLOT_HX], *hy = row->field[SLOT_HY], *ez = row->field[SLOT_EZ];
    const Real *hx_below = stencil->hx_below, *ez_above = stencil->ez_above;
    Vector z = vector_load(ez + from), y_left = vector_load(hy + from - VECTOR_CELLS);
#define ALONG(axis, phase, difference) through_layer(with, row, columns, axis, phase, i, difference)
    for (int64_t i = from; i < to; i += VECTOR_CELLS) {
        const Vector z_right = vector_load(ez + i + VECTOR_CELLS);
        Vector x = vector_load(hx + i), y = vector_load(hy + i);
        if (with.phases & ROW_H) {
            const Vector above = vector_load(ez_above + i);
            x = next_in_row(with, row, SLOT_HX, i, x,
                            with.layer[AXIS_Y] ? -ALONG(AXIS_Y, PHASE_H, above - z) : z - above);
            y = next_in_row(with, row, SLOT_HY, i, y,
                            ALONG(AXIS_X, PHASE_H, cells_after(z, z_right) - z));
            vector_store(hx + i, x);
            vector_store(hy + i, y);
        }
        if (with.phases & ROW_E) {
            const Vector curl = ALONG(AXIS_X, PHASE_E, y - cells_before(y_left, y)) -
                                ALONG(AXIS_Y, PHASE_E, x - vector_load(hx_below + i));
            vector_store(ez + i, next_in_row(with, row, SLOT_EZ, i, z, curl));
        }
        z = z_right;
        y_left = y;
    }
#undef ALONG
}

// The layers are a small part of a row, so their loops take all coefficients.
SIMD_INLINE void advance_layer_columns(RowPhases phases, const RowStencil *stencil, int64_t from,
                                       int64_t to) {
    if (from >= to) {
        return;
    }
    if (stencil->row->in_layer) {
        plane_loop((PlaneVariant){phases, ALL_COEFFICIENTS, {true, true}}, stencil, from, to);
    } else {
        plane_loop((PlaneVariant){phases, ALL_COEFFICIENTS, {true, false}}, stencil, from, to);
    }
}

SIMD_INLINE void advance_inner_columns(RowPhases phases, const RowStencil *stencil, int64_t from,
                                       int64_t to) {
    if (stencil->row->in_layer) {
        plane_loop((PlaneVariant){phases, ALL_COEFFICIENTS, {false, true}}, stencil, from, to);
        return;
    }
    _Static_assert(ALL_COEFFICIENTS == 15, "the lowest four bits");
    const FeatureSet needed =
        (phases & ROW_H ? H_COEFFICIENTS : 0) | (phases & ROW_E ? E_COEFFICIENTS : 0);
#define LOOP(constant) plane_loop((PlaneVariant){phases, constant, {0}}, stencil, from, to)
    SWITCH_OVER_FOUR_BITS(stencil->row->features & needed, LOOP);
#undef LOOP
}

SIMD_INLINE void advance_columns(RowPhases phases, const RowStencil *stencil, int from, int to) {
    const int64_t low = index_min(index_max(stencil->columns->low, from), to);
    const int64_t high = index_max(index_min(stencil->columns->high, to), low);
    advance_layer_columns(phases, stencil, from, low);
    advance_inner_columns(phases, stencil, low, high);
    advance_layer_columns(phases, stencil, high, to);
}

SIMD_TARGET static void advance_plane_row(const RowStencil *stencil, RowPhases phases, int from,
                                          int to) {
    if (phases == ROW_BOTH) {
        advance_columns(ROW_BOTH, stencil, from, to);
    } else if (phases == ROW_H) {
        advance_columns(ROW_H, stencil, from, to);
    } else {
        advance_columns(ROW_E, stencil, from, to);
    }
}
