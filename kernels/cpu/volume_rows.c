#include "cpu/volume_rows.h"

#include "cpu/processor.h"

// What a loop includes. Every combination is compiled, with the rest left out.
enum { WITH_GAIN = 1, WITH_KEEP = 2, WITH_LAYER_PLUS = 4, WITH_LAYER_MINUS = 8 };

// The difference of a field along one axis, for a stretch of a row. `psi` is NULL outside layers.
typedef struct {
    const Real *upper, *lower, *upper_gain, *lower_gain;
    const Real *decay, *drive, *scale;
    Real *psi;
    bool has_gain;
} Term;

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
    Real *rows =
        pool_allocate(pool, (size_t)(stretch_thickness(problem, axis) * pitch), sizeof(Real));
    for (int64_t index = 0; rows && index < problem->lattice.count[axis]; index++) {
        const int64_t depth = layer_depth(&problem->stretch[axis], index);
        if (depth >= 0) {
            filled_row(problem, rows + depth * pitch, values[index]);
        }
    }
    return rows;
}

void volume_rows_create(VolumeRows *rows, const Problem *problem, const State *state, Pool *pool) {
    const size_t length = (size_t)problem->lattice.pitch;
    *rows = (VolumeRows){.problem = problem,
                         .state = state,
                         .zeros = pool_allocate(pool, length, sizeof(Real)),
                         .ones = filled_row(problem, pool_allocate(pool, length, sizeof(Real)), 1)};
    for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
        for (Phase phase = PHASE_FIRST; phase < PHASE_COUNT; phase++) {
            rows->decay[axis][phase] =
                spread_layers(problem, axis, problem->stretch[axis].decay[phase], pool);
            rows->drive[axis][phase] =
                spread_layers(problem, axis, problem->stretch[axis].drive[phase], pool);
            rows->scale[axis][phase] =
                spread_layers(problem, axis, problem->stretch[axis].scale[phase], pool);
        }
    }
}

// From `place` on. The neighbours along x must lie within the row.
SHARED_INLINE Term term_at(const VolumeRows *rows, Phase phase, Axis component, Axis axis,
                           Triple place) {
    const Problem *problem = rows->problem;
    const Slot slot = volume_slot(other_phase(phase), third_axis(component, axis));
    const int64_t at = place_index(problem, place);
    const int64_t offset = neighbour_offset(&problem->lattice, phase, axis, place.at[axis]);
    const Real *gains = problem->gain[slot], *here = rows->state->array[slot] + at;
    const Real *there = offset == NO_NEIGHBOUR ? rows->zeros : here + offset;
    const Real *gain_here = gains ? gains + at : rows->ones;
    const Real *gain_there = gains && offset != NO_NEIGHBOUR ? gain_here + offset : rows->ones;
    const bool forward = phase == PHASE_FIRST;
    Term term = {.upper = forward ? there : here,
                 .lower = forward ? here : there,
                 .upper_gain = forward ? gain_there : gain_here,
                 .lower_gain = forward ? gain_here : gain_there,
                 .has_gain = gains};
    const int64_t psi = volume_psi_index(problem, axis, component, place);
    if (psi >= 0) {
        const int64_t layer =
            axis == AXIS_X
                ? place.at[AXIS_X]
                : layer_depth(&problem->stretch[axis], place.at[axis]) * problem->lattice.pitch;
        term.decay = rows->decay[axis][phase] + layer;
        term.drive = rows->drive[axis][phase] + layer;
        term.scale = rows->scale[axis][phase] + layer;
        term.psi = state_psi(rows->state, axis, phase) + psi;
    }
    return term;
}

SHARED_INLINE Real term_value(const Term *term, bool gains, bool layered, int64_t i) {
    const Real difference =
        gains ? term->upper_gain[i] * term->upper[i] - term->lower_gain[i] * term->lower[i]
              : term->upper[i] - term->lower[i];
    return layered ? stretched(difference, (Layer){term->decay[i], term->drive[i], term->scale[i]},
                               &term->psi[i])
                   : difference;
}

SHARED_INLINE void curl_loop(unsigned with, Real *flux, const Real *keep, Term plus, Term minus,
                             int64_t count) {
#pragma omp simd simdlen(16)
    for (int64_t i = 0; i < count; i++) {
        flux[i] = next_flux_z(flux[i], with & WITH_KEEP ? keep[i] : 1,
                              term_value(&plus, with & WITH_GAIN, with & WITH_LAYER_PLUS, i),
                              term_value(&minus, with & WITH_GAIN, with & WITH_LAYER_MINUS, i));
    }
}

SIMD_CLONES static void add_curl(Real *flux, const Real *keep, const Term *plus, const Term *minus,
                                 int64_t count) {
    const unsigned with = (plus->has_gain || minus->has_gain ? WITH_GAIN : 0) |
                          (keep ? WITH_KEEP : 0) | (plus->psi ? WITH_LAYER_PLUS : 0) |
                          (minus->psi ? WITH_LAYER_MINUS : 0);
#define CURL_LOOP(constant) curl_loop(constant, flux, keep, *plus, *minus, count)
    SWITCH_OVER_FOUR_BITS(with, CURL_LOOP);
}

SHARED_INLINE void advance_stretch(const VolumeRows *rows, Phase phase, Axis a, Triple place,
                                   int64_t end) {
    const Slot slot = volume_slot(phase, a);
    const int64_t at = place_index(rows->problem, place);
    const Term along_b = term_at(rows, phase, a, next_axis(a), place);
    const Term along_c = term_at(rows, phase, a, next_axis(next_axis(a)), place);
    const Real *keep = rows->problem->keep[slot];
    add_curl(rows->state->array[slot] + at, keep ? keep + at : NULL,
             phase == PHASE_SECOND ? &along_b : &along_c,
             phase == PHASE_SECOND ? &along_c : &along_b, end - place.at[AXIS_X]);
}

// The x component needs no neighbour along x. The others have the row's end done on its own, and
// the rest cut where the layers begin.
SHARED_INLINE void advance_row(const VolumeRows *rows, Phase phase, int64_t j, int64_t k) {
    const Problem *problem = rows->problem;
    const Stretch *stretch = &problem->stretch[AXIS_X];
    const int64_t count = problem->lattice.count[AXIS_X];
    advance_stretch(rows, phase, AXIS_X, (Triple){{0, j, k}}, count);
    const int64_t last = phase == PHASE_FIRST ? count - 1 : count;
    for (int64_t i = phase == PHASE_FIRST ? 0 : 1, end; i < last; i = end) {
        end = index_min(i < stretch->low    ? stretch->low
                        : i < stretch->high ? stretch->high
                                            : last,
                        last);
        advance_stretch(rows, phase, AXIS_Y, (Triple){{i, j, k}}, end);
        advance_stretch(rows, phase, AXIS_Z, (Triple){{i, j, k}}, end);
    }
    const Triple edge = {{phase == PHASE_FIRST ? count - 1 : 0, j, k}};
    volume_update(problem, rows->state, phase, AXIS_Y, edge);
    volume_update(problem, rows->state, phase, AXIS_Z, edge);
}

SIMD_CLONES void volume_row_advance(const VolumeRows *rows, Phase phase, int64_t j, int64_t k) {
    if (phase == PHASE_FIRST) {
        advance_row(rows, PHASE_FIRST, j, k);
    } else {
        advance_row(rows, PHASE_SECOND, j, k);
    }
}
