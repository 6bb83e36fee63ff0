#include "cpu/volume_rows.h"

#include "cpu/processor.h"

// What a loop includes. Every combination is compiled, with the rest left out.
enum { WITH_MATERIAL = 1, WITH_LOSS = 2, WITH_LAYER_PLUS = 4, WITH_LAYER_MINUS = 8 };

// The difference of a field along one axis, for a stretch of a row. `psi` is NULL outside layers.
typedef struct {
    const Real *upper, *lower;
    const Real *decay, *drive, *scale;
    Real *psi;

} RowTerm;

static const Real *filled_row(const Problem *problem, Real *row, Real value) {
    for (int64_t i = 0; row && i < problem->lattice.pitch; i++) {
        row[i] = value;
    }
    return row;
}

static const Real *spread_layers(const Problem *problem, Axis axis, const Real *values,
                                 Pool *pool) {
    if (axis == AXIS_X) {
        return values;
    }
    const int64_t pitch = problem->lattice.pitch;
    Real *rows = pool_allocate(pool, (size_t)(cpml_thickness(problem, axis) * pitch), sizeof(Real));
    for (int64_t index = 0; rows && index < problem->lattice.count[axis]; index++) {
        const int64_t depth = layer_depth(&problem->cpml[axis], index);
        if (depth >= 0) {
            filled_row(problem, rows + depth * pitch, values[index]);
        }
    }
    return rows;
}

void volume_rows_create(VolumeRows *rows, const FieldView *view, Pool *pool) {
    const Problem *problem = &view->problem;
    const size_t length = (size_t)problem->lattice.pitch;
    *rows = (VolumeRows){.view = view,
                         .zeros = pool_allocate(pool, length, sizeof(Real)),
                         .ones = filled_row(problem, pool_allocate(pool, length, sizeof(Real)), 1)};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
            rows->decay[axis][phase] =
                spread_layers(problem, axis, problem->cpml[axis].decay[phase], pool);
            rows->drive[axis][phase] =
                spread_layers(problem, axis, problem->cpml[axis].drive[phase], pool);
            rows->scale[axis][phase] =
                spread_layers(problem, axis, problem->cpml[axis].scale[phase], pool);
        }
    }
}

// From `place` on. The neighbours along x must lie within the row.
SHARED_INLINE RowTerm term_at(const VolumeRows *rows, Phase phase, Axis component, Axis axis,
                              CellIndex place) {
    const Problem *problem = &rows->view->problem;
    const Slot slot = slot_of(other_phase(phase), third_axis(component, axis));
    const int64_t offset = neighbour_offset(&problem->lattice, phase, axis, place.at[axis]);
    const Real *here = field_at(rows->view, slot, place);
    const Real *there = offset == NO_NEIGHBOUR ? rows->zeros : here + offset;
    RowTerm term = {.upper = phase == PHASE_H ? there : here,
                    .lower = phase == PHASE_H ? here : there};
    term.psi = psi_at(problem, &rows->view->state, slot_of(phase, component), axis, place);
    if (term.psi) {
        const int64_t layer = axis == AXIS_X ? place.at[AXIS_X]
                                             : layer_depth(&problem->cpml[axis], place.at[axis]) *
                                                   problem->lattice.pitch;
        term.decay = rows->decay[axis][phase] + layer;
        term.drive = rows->drive[axis][phase] + layer;
        term.scale = rows->scale[axis][phase] + layer;
    }
    return term;
}

SHARED_INLINE Real term_value(const RowTerm *term, bool layered, int64_t i) {
    const Real difference = term->upper[i] - term->lower[i];
    return layered ? stretched(difference,
                               (CpmlCoefficients){term->decay[i], term->drive[i], term->scale[i]},
                               &term->psi[i])
                   : difference;
}

SHARED_INLINE void curl_loop(unsigned with, PoleSites sites, RowTerm plus, RowTerm minus,
                             int64_t count) {
#pragma omp simd simdlen(16)
    for (int64_t i = 0; i < count; i++) {
        Real curl = term_value(&plus, with & WITH_LAYER_PLUS, i) -
                    term_value(&minus, with & WITH_LAYER_MINUS, i);
        const Real field = sites.field[i],
                   inverse_material = with & WITH_MATERIAL ? sites.inverse_material[i] : 1;
        sites.field[i] = with & WITH_LOSS
                             ? next_field(field, inverse_material, sites.conductance[i], curl)
                             : next_lossless_field(field, inverse_material, curl);
    }
}

SIMD_CLONES static void add_curl(PoleSites sites, const RowTerm *plus, const RowTerm *minus,
                                 int64_t count) {
    const unsigned with = (sites.inverse_material ? WITH_MATERIAL : 0) |
                          (sites.conductance ? WITH_LOSS : 0) | (plus->psi ? WITH_LAYER_PLUS : 0) |
                          (minus->psi ? WITH_LAYER_MINUS : 0);
#define CURL_LOOP(constant) curl_loop(constant, sites, *plus, *minus, count)
    SWITCH_OVER_FOUR_BITS(with, CURL_LOOP);
}

SHARED_INLINE void advance_stretch(const VolumeRows *rows, Phase phase, Axis a, CellIndex place,
                                   int64_t end) {
    const Slot slot = slot_of(phase, a);

    const RowTerm along_b = term_at(rows, phase, a, next_axis(a), place);
    const RowTerm along_c = term_at(rows, phase, a, next_axis(next_axis(a)), place);
    add_curl(row_sites(rows->view, slot, place), phase == PHASE_E ? &along_b : &along_c,
             phase == PHASE_E ? &along_c : &along_b, end - place.at[AXIS_X]);
}

// The x component needs no neighbour along x. The others have the row's end done on its own, and
// the rest cut where the layers begin.
SHARED_INLINE void advance_row(const VolumeRows *rows, Phase phase, int64_t j, int64_t k) {
    const Problem *problem = &rows->view->problem;
    const CpmlAxis *cpml = &problem->cpml[AXIS_X];
    const int64_t count = problem->lattice.count[AXIS_X];
    advance_stretch(rows, phase, AXIS_X, (CellIndex){{0, j, k}}, count);
    const int64_t last = phase == PHASE_H ? count - 1 : count;
    for (int64_t i = phase == PHASE_H ? 0 : 1, end; i < last; i = end) {
        end = index_min(i < cpml->low ? cpml->low : i < cpml->high ? cpml->high : last, last);
        advance_stretch(rows, phase, AXIS_Y, (CellIndex){{i, j, k}}, end);
        advance_stretch(rows, phase, AXIS_Z, (CellIndex){{i, j, k}}, end);
    }
    const CellIndex edge = {{phase == PHASE_H ? count - 1 : 0, j, k}};
    yee_update(rows->view, slot_of(phase, AXIS_Y), edge);
    yee_update(rows->view, slot_of(phase, AXIS_Z), edge);
}

SIMD_CLONES void volume_row_advance(const VolumeRows *rows, Phase phase, int64_t j, int64_t k) {
    if (phase == PHASE_H) {
        advance_row(rows, PHASE_H, j, k);
    } else {
        advance_row(rows, PHASE_E, j, k);
    }
}
