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
    bool graded;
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

// The factors of a graded row, where no store of a field can seem to change them.
typedef struct {
    const CpmlColumns *columns;
    const Real *scale_x[PHASE_COUNT], *span_x;
    Vector scale_y[PHASE_COUNT], span_y;
} RowGrading;

SIMD_INLINE RowGrading row_grading(const RowStencil *stencil) {
    const CpmlColumns *columns = stencil->columns;
    const CpmlCoefficients *layer = stencil->row->layer;
    return (RowGrading){columns,
                        {columns->scale[PHASE_H], columns->scale[PHASE_E]},
                        columns->span,
                        {vector_of(layer[PHASE_H].scale), vector_of(layer[PHASE_E].scale)},
                        vector_of(stencil->row->span)};
}

// As advanced_psi.
SIMD_INLINE Vector psi_in_row(const RingRow *row, const CpmlColumns *columns, Axis axis,
                              Phase phase, int64_t i, Vector difference) {
    const CpmlCoefficients layer = row->layer[phase];
    const bool x = axis == AXIS_X;
    const Vector psi = vector_next_psi(
        difference, x ? vector_load(columns->decay[phase] + i) : vector_of(layer.decay),
        x ? vector_load(columns->drive[phase] + i) : vector_of(layer.drive),
        vector_load(row->psi[axis][phase] + i));
    vector_store(row->psi[axis][phase] + i, psi);
    return psi;
}

// As graded_plane_update.
SIMD_INLINE Vector next_graded_h(PlaneVariant with, const RingRow *row, const RowGrading *grading,
                                 Slot slot, int64_t i, Vector field, Vector difference) {
    const bool x = slot == SLOT_HY;
    const Axis axis = x ? AXIS_X : AXIS_Y;
    const Vector span = x ? vector_load(grading->span_x + i) : grading->span_y;
    Vector gain = x ? vector_load(grading->scale_x[PHASE_H] + i) : grading->scale_y[PHASE_H];
    if (with.layer[axis]) {
        difference = vector_fma(
            span, psi_in_row(row, grading->columns, axis, PHASE_H, i, difference), difference);
    }
    Vector curl = x ? difference : -difference;
    if (with.coefficients & FEATURE_LOSS_XY) {
        curl = vector_fma(-(vector_load(row->conductance[slot] + i) * span), field, curl);
    }
    if (with.coefficients & FEATURE_MATERIAL_XY) {
        gain *= vector_load(row->inverse_material[slot] + i);
    }
    return vector_fma(gain, curl, field);
}

// As graded_plane_curl.
SIMD_INLINE Vector graded_row_curl(PlaneVariant with, const RingRow *row, const RowGrading *grading,
                                   int64_t i, Vector along_x, Vector along_y) {
    const Vector scale_y = grading->scale_y[PHASE_E];
    const Vector seen_y =
        with.layer[AXIS_Y]
            ? vector_fma(scale_y, along_y,
                         psi_in_row(row, grading->columns, AXIS_Y, PHASE_E, i, along_y))
            : scale_y * along_y;
    return vector_fma(vector_load(grading->scale_x[PHASE_E] + i), along_x,
                      with.layer[AXIS_X]
                          ? psi_in_row(row, grading->columns, AXIS_X, PHASE_E, i, along_x) - seen_y
                          : -seen_y);
}

SIMD_INLINE void plane_loop(PlaneVariant with, const RowStencil *stencil, int64_t from,
                            int64_t to) {
    const RingRow *row = stencil->row;
    const CpmlColumns *columns = stencil->columns;
    Real *hx = row->field[SLOT_HX], *hy = row->field[SLOT_HY], *ez = row->field[SLOT_EZ];
    const Real *hx_below = stencil->hx_below, *ez_above = stencil->ez_above;
    Vector z = vector_load(ez + from), y_left = vector_load(hy + from - VECTOR_CELLS);
    const RowGrading grading = row_grading(stencil);
#define ALONG(axis, phase, difference) through_layer(with, row, columns, axis, phase, i, difference)
    for (int64_t i = from; i < to; i += VECTOR_CELLS) {
        const Vector z_right = vector_load(ez + i + VECTOR_CELLS);
        Vector x = vector_load(hx + i), y = vector_load(hy + i);
        if (with.phases & ROW_H) {
            const Vector above = vector_load(ez_above + i);
            const Vector along_x = cells_after(z, z_right) - z;
            if (with.graded) {
                x = next_graded_h(with, row, &grading, SLOT_HX, i, x, above - z);
                y = next_graded_h(with, row, &grading, SLOT_HY, i, y, along_x);
            } else {
                x = next_in_row(with, row, SLOT_HX, i, x,
                                with.layer[AXIS_Y] ? -ALONG(AXIS_Y, PHASE_H, above - z)
                                                   : z - above);
                y = next_in_row(with, row, SLOT_HY, i, y, ALONG(AXIS_X, PHASE_H, along_x));
            }
            vector_store(hx + i, x);
            vector_store(hy + i, y);
        }
        if (with.phases & ROW_E) {
            const Vector along_x = y - cells_before(y_left, y),
                         along_y = x - vector_load(hx_below + i);
            const Vector curl =
                with.graded ? graded_row_curl(with, row, &grading, i, along_x, along_y)
                            : ALONG(AXIS_X, PHASE_E, along_x) - ALONG(AXIS_Y, PHASE_E, along_y);
            vector_store(ez + i, next_in_row(with, row, SLOT_EZ, i, z, curl));
        }
        z = z_right;
        y_left = y;
    }
#undef ALONG
}

// The layers are a small part of a row, so their loops take all coefficients.
SIMD_INLINE void advance_layer_columns(RowPhases phases, bool graded, const RowStencil *stencil,
                                       int64_t from, int64_t to) {
    if (from >= to) {
        return;
    }
    if (stencil->row->in_layer) {
        plane_loop((PlaneVariant){phases, graded, ALL_COEFFICIENTS, {true, true}}, stencil, from,
                   to);
    } else {
        plane_loop((PlaneVariant){phases, graded, ALL_COEFFICIENTS, {true, false}}, stencil, from,
                   to);
    }
}

SIMD_INLINE void advance_inner_columns(RowPhases phases, bool graded, const RowStencil *stencil,
                                       int64_t from, int64_t to) {
    if (stencil->row->in_layer) {
        plane_loop((PlaneVariant){phases, graded, ALL_COEFFICIENTS, {false, true}}, stencil, from,
                   to);
        return;
    }
    _Static_assert(ALL_COEFFICIENTS == 15, "the lowest four bits");
    const FeatureSet needed =
        (phases & ROW_H ? H_COEFFICIENTS : 0) | (phases & ROW_E ? E_COEFFICIENTS : 0);
#define LOOP(constant) plane_loop((PlaneVariant){phases, graded, constant, {0}}, stencil, from, to)
    SWITCH_OVER_FOUR_BITS(stencil->row->features & needed, LOOP);
#undef LOOP
}

SIMD_INLINE void advance_columns(RowPhases phases, bool graded, const RowStencil *stencil, int from,
                                 int to) {
    const int64_t low = index_min(index_max(stencil->columns->low, from), to);
    const int64_t high = index_max(index_min(stencil->columns->high, to), low);
    advance_layer_columns(phases, graded, stencil, from, low);
    advance_inner_columns(phases, graded, stencil, low, high);
    advance_layer_columns(phases, graded, stencil, high, to);
}

SIMD_INLINE void advance_phases(RowPhases phases, bool graded, const RowStencil *stencil, int from,
                                int to) {
    if (phases == ROW_BOTH) {
        advance_columns(ROW_BOTH, graded, stencil, from, to);
    } else if (phases == ROW_H) {
        advance_columns(ROW_H, graded, stencil, from, to);
    } else {
        advance_columns(ROW_E, graded, stencil, from, to);
    }
}

SIMD_TARGET static void advance_plane_row(const RowStencil *stencil, RowPhases phases, int from,
                                          int to) {
    advance_phases(phases, false, stencil, from, to);
}

SIMD_TARGET static void advance_graded_plane_row(const RowStencil *stencil, RowPhases phases,
                                                 int from, int to) {
    advance_phases(phases, true, stencil, from, to);
}
