#include "cpu/volume_rows.h"

#include "cpu/processor.h"
#include "cpu/workers.h"

enum { SHARING_ROWS = 2048 }; // that are searched together for equal coefficients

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

// A row of an array, or one with the same values: `plain`, or else `earlier`.
static const Real *shared_row(const Lattice *lattice, const Real *array, int64_t row,
                              const Real *plain, const Real *earlier) {
    if (!array) {
        return plain;
    }
    const Real *own = array + row * lattice->pitch;
    const size_t bytes = (size_t)lattice->count[AXIS_X] * sizeof(Real);
    return memcmp(own, earlier, bytes) == 0 ? earlier
           : memcmp(own, plain, bytes) == 0 ? plain
                                            : own;
}

// A Job: fills the coefficients of SHARING_ROWS rows.
static void share_coefficients(const void *context, int64_t job, int worker) {
    (void)worker;
    const VolumeRows *rows = context;
    const Problem *problem = &rows->view->problem;
    const Lattice *lattice = &problem->lattice;
    const int64_t end = index_min((job + 1) * SHARING_ROWS, lattice_rows(lattice));
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        SlotCoefficients *table = rows->coefficients[slot_phase(slot)];
        SlotCoefficients last = {rows->ones, rows->zeros};
        for (int64_t row = job * SHARING_ROWS; row < end && table; row++) {
            last.inverse_material = shared_row(lattice, problem->inverse_material[slot], row,
                                               rows->ones, last.inverse_material);
            last.conductance =
                shared_row(lattice, problem->conductance[slot], row, rows->zeros, last.conductance);
            table[row * AXES_3D + slot_axis(slot)] = last;
        }
    }
}

static void list_coefficients(VolumeRows *rows, int threads, Pool *pool) {
    const Problem *problem = &rows->view->problem;
    const int64_t count = lattice_rows(&problem->lattice);
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        SlotCoefficients **table = &rows->coefficients[slot_phase(slot)];
        if (!*table && (problem->inverse_material[slot] || problem->conductance[slot])) {
            *table = pool_allocate(pool, (size_t)count * AXES_3D, sizeof **table);
        }
    }
    run_jobs(share_coefficients, rows, pool->failed ? 0 : divide_up(count, SHARING_ROWS),
             workers_for(threads, lattice_length(&problem->lattice)));
}

void volume_rows_create(VolumeRows *rows, const FieldView *view, int threads, Pool *pool) {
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
    list_coefficients(rows, threads, pool);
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

SIMD_CLONES static void add_curl(unsigned with, PoleSites sites, const RowTerm *plus,
                                 const RowTerm *minus, int64_t count) {
    with |= (plus->psi ? WITH_LAYER_PLUS : 0) | (minus->psi ? WITH_LAYER_MINUS : 0);
#define CURL_LOOP(constant) curl_loop(constant, sites, *plus, *minus, count)
    SWITCH_OVER_FOUR_BITS(with, CURL_LOOP);
}

SHARED_INLINE void advance_component(const VolumeRows *rows, Phase phase, Axis a, CellIndex place,
                                     int64_t end) {
    const PoleSites row =
        volume_row_sites(rows, slot_of(phase, a), place.at[AXIS_Y], place.at[AXIS_Z]);
    const unsigned with = row.conductance != rows->zeros       ? WITH_MATERIAL | WITH_LOSS
                          : row.inverse_material != rows->ones ? WITH_MATERIAL
                                                               : 0;
    const RowTerm along_b = term_at(rows, phase, a, next_axis(a), place);
    const RowTerm along_c = term_at(rows, phase, a, next_axis(next_axis(a)), place);
    add_curl(with, pole_sites_shifted(row, place.at[AXIS_X]),
             phase == PHASE_E ? &along_b : &along_c, phase == PHASE_E ? &along_c : &along_b,
             end - place.at[AXIS_X]);
}

// The x component needs no neighbour along x. The others have the row's end done on its own, and
// the rest cut where the layers begin.
SHARED_INLINE void advance_stretch(const VolumeRows *rows, Phase phase, RowStretch stretch) {
    const Problem *problem = &rows->view->problem;
    const CpmlAxis *cpml = &problem->cpml[AXIS_X];
    const int64_t j = stretch.j, k = stretch.k;
    advance_component(rows, phase, AXIS_X, (CellIndex){{stretch.from, j, k}}, stretch.to);
    const bool has_edge =
        phase == PHASE_H ? stretch.to == problem->lattice.count[AXIS_X] : stretch.from == 0;
    const int64_t last = stretch.to - (has_edge && phase == PHASE_H);
    for (int64_t i = stretch.from + (has_edge && phase == PHASE_E), end; i < last; i = end) {
        end = index_min(i < cpml->low ? cpml->low : i < cpml->high ? cpml->high : last, last);
        advance_component(rows, phase, AXIS_Y, (CellIndex){{i, j, k}}, end);
        advance_component(rows, phase, AXIS_Z, (CellIndex){{i, j, k}}, end);
    }
    if (has_edge) {
        const CellIndex edge = {{phase == PHASE_H ? last : 0, j, k}};
        yee_update(rows->view, slot_of(phase, AXIS_Y), edge);
        yee_update(rows->view, slot_of(phase, AXIS_Z), edge);
    }
}

SIMD_CLONES void volume_row_advance(const VolumeRows *rows, Phase phase,
                                    const RowStretch *stretch) {
    if (phase == PHASE_H) {
        advance_stretch(rows, PHASE_H, *stretch);
    } else {
        advance_stretch(rows, PHASE_E, *stretch);
    }
}
