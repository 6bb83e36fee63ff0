// One copy of the evolving arrays, and how a cell's values are found in it.
#pragma once

#include "cell/cell.h"
#include "cell/index_maps.h"
#include "core/backend.h"

// Indexed by StateArray. The Fourier sums exist once, and so stand apart.
typedef struct {
    Real *array[STATE_SUMS];
} State;

SHARED_INLINE Real *state_psi(const State *state, Axis axis, Phase phase) {
    return state->array[STATE_PSI_X_H + PHASE_COUNT * axis + phase];
}

SHARED_INLINE int64_t cell_index(const Problem *problem, int64_t i, int64_t j) {
    return j * problem->lattice.pitch + i;
}

SHARED_INLINE int64_t place_index(const Problem *problem, CellIndex place) {
    return lattice_element(&problem->lattice, place.at[AXIS_X], place.at[AXIS_Y], place.at[AXIS_Z]);
}

// Which of the CPML's indices along an axis this is, or -1 outside the CPML.
SHARED_INLINE int64_t layer_depth(const CpmlAxis *cpml, int64_t index) {
    return index < cpml->low ? index : index >= cpml->high ? index - cpml->high + cpml->low : -1;
}

// Where a cell lies in the first component of an axis's psi arrays, or -1 outside that axis's CPML.
SHARED_INLINE int64_t psi_index(const Problem *problem, Axis axis, int64_t i, int64_t j,
                                int64_t k) {
    CellIndex place = {{i, j, k}};
    place.at[axis] = layer_depth(&problem->cpml[axis], place.at[axis]);
    const Lattice layers = psi_lattice(problem, axis);
    return place.at[axis] < 0
               ? -1
               : lattice_element(&layers, place.at[AXIS_X], place.at[AXIS_Y], place.at[AXIS_Z]);
}

// The psi of the difference along an axis in a slot's update, or NULL outside that axis's CPML.
SHARED_INLINE Real *psi_at(const Problem *problem, const State *state, Slot slot, Axis axis,
                           CellIndex place) {
    const int64_t at =
        psi_index(problem, axis, place.at[AXIS_X], place.at[AXIS_Y], place.at[AXIS_Z]);
    const bool second = lattice_is_3d(&problem->lattice) && slot_axis(slot) != next_axis(axis);
    return at < 0 ? NULL
                  : state_psi(state, axis, slot_phase(slot)) + at +
                        (second ? psi_length(problem, axis) : 0);
}

SHARED_INLINE int64_t site_offset(const Problem *problem, Site site) {
    return lattice_element(&problem->lattice, site.i, site.j, site.k);
}

// The first element of one of a solid box's rows, which are counted along y and then z.
SHARED_INLINE int64_t box_row_start(const Problem *problem, const Box *box, int64_t row) {
    const int64_t height = box_extent(box, AXIS_Y);
    return lattice_element(&problem->lattice, box->from[AXIS_X], box->from[AXIS_Y] + row % height,
                           box->from[AXIS_Z] + row / height);
}

SHARED_INLINE int64_t box_row_count(const Box *box) {
    return box_extent(box, AXIS_Y) * box_extent(box, AXIS_Z);
}

SHARED_INLINE void *range_start(const State *state, Phasor *sums, Real *average, StateRange range) {
    if (range.array == STATE_SUMS) {
        return sums + range.first;
    }
    return (range.array == STATE_AVERAGE ? average : state->array[range.array]) + range.first;
}

SHARED_INLINE size_t range_bytes(StateRange range) {
    return range.count * state_element_size(range.array);
}

// For values that leave a back end. Fourier sums start at +0, and so never reach -0.
SHARED_INLINE void unsign_zeros(StateArray array, void *values, size_t count) {
    Real *reals = (Real *)values;
    for (size_t k = 0; k < count && array != STATE_SUMS; k++) {
        reals[k] = unsigned_zero(reals[k]);
    }
}

// An element of a coefficient array.
SHARED_INLINE Real coefficient_at(const Real *array, int64_t at) {
    return array ? array[at] : 1;
}

SHARED_INLINE Real field_at(const Problem *problem, const State *state, Slot slot, int64_t at) {
    return coefficient_at(problem->inverse_material[slot], at) * state->array[slot][at];
}

// The field of any cell, within the lattice or past it.
SHARED_INLINE Real field_anywhere(const Problem *problem, const State *state, Slot slot, int64_t i,
                                  int64_t j, int64_t k) {
    const Lattice *lattice = &problem->lattice;
    i = lattice_wrap(lattice, AXIS_X, i);
    j = lattice_wrap(lattice, AXIS_Y, j);
    k = lattice_is_3d(lattice) ? lattice_wrap(lattice, AXIS_Z, k) : 0;
    return i < 0 || j < 0 || k < 0
               ? 0
               : field_at(problem, state, slot, lattice_element(lattice, i, j, k));
}

// The energy is summed in this order on every device: within a row, cell c of the box goes to lane
// c % ENERGY_LANES; the upper half of the lanes is added to the lower until one is left; then the
// rows are added from the first to the last.
enum { ENERGY_LANES = 32 };

SHARED_INLINE double slot_energy(const Problem *problem, const State *state, Slot slot,
                                 int64_t at) {
    return (double)field_at(problem, state, slot, at) * state->array[slot][at];
}

SHARED_INLINE double cell_energy(const Problem *problem, const State *state, int64_t at) {
    double sum = slot_energy(problem, state, SLOT_HX, at) +
                 slot_energy(problem, state, SLOT_HY, at) +
                 slot_energy(problem, state, SLOT_EZ, at);
    for (int slot = SLOTS_2D; slot < SLOTS_3D && lattice_is_3d(&problem->lattice); slot++) {
        sum += slot_energy(problem, state, (Slot)slot, at);
    }
    return sum;
}

SHARED_INLINE double sum_of_rows(const double *rows, int64_t count) {
    double sum = 0;
    for (int64_t row = 0; row < count; row++) {
        sum += rows[row];
    }
    return sum;
}

// The next value of a cell's running mean of f².
SHARED_INLINE Real next_average(const Problem *problem, const State *state, Phase phase, int64_t at,
                                Real average, Real weight) {
    Real square = 0;
    for (int axis = 0; axis < AXES_3D; axis++) {
        const Slot slot = slot_of(phase, (Axis)axis);
        if (slot < lattice_slots(&problem->lattice)) {
            const Real field = field_at(problem, state, slot, at);
            square = real_fma(field, field, square);
        }
    }
    return real_fma(weight, square - average, average);
}
