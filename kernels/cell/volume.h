// One cell of a volume: its neighbours, its layers and its update.
#pragma once

#include "cell/index_maps.h"
#include "cell/state.h"

SHARED_INLINE int64_t place_index(const Problem *problem, Triple place) {
    return lattice_element(&problem->lattice, place.at[AXIS_X], place.at[AXIS_Y], place.at[AXIS_Z]);
}

SHARED_INLINE Phase other_phase(Phase phase) {
    return phase == PHASE_H ? PHASE_E : PHASE_H;
}

#define NO_NEIGHBOUR INT64_MIN

// How many elements away the neighbour lies that a phase looks at: the next cell along the axis in
// the first phase, and the one before in the second. NO_NEIGHBOUR past a closed end.
SHARED_INLINE int64_t neighbour_offset(const Lattice *lattice, Phase phase, Axis axis,
                                       int64_t index) {
    const int64_t stride = lattice_stride(lattice, axis);
    const int64_t last = lattice->count[axis] - 1, step = phase == PHASE_H ? stride : -stride;
    if (index != (phase == PHASE_H ? last : 0)) {
        return step;
    }
    return lattice->periodic[axis] ? -last * step : NO_NEIGHBOUR;
}

// Where a component of a cell lies in the psi arrays of an axis, or -1 outside that axis's layers.
SHARED_INLINE int64_t volume_psi_index(const Problem *problem, Axis axis, Axis component,
                                       Triple place) {
    place.at[axis] = layer_depth(&problem->stretch[axis], place.at[axis]);
    if (place.at[axis] < 0) {
        return -1;
    }
    const int64_t thickness = cpml_thickness(problem, axis);
    const int64_t width = axis == AXIS_X ? thickness : problem->lattice.pitch;
    const int64_t height = axis == AXIS_Y ? thickness : problem->lattice.count[AXIS_Y];
    return (place.at[AXIS_Z] * height + place.at[AXIS_Y]) * width + place.at[AXIS_X] +
           (component == next_axis(axis) ? 0 : psi_length(problem, axis));
}

// The stretched difference along an axis that one component's update needs, with psi in place.
SHARED_INLINE Real volume_difference(const Problem *problem, const State *state, Phase phase,
                                     Axis component, Axis axis, Triple place) {
    const Slot slot = slot_of(other_phase(phase), third_axis(component, axis));
    const int64_t at = place_index(problem, place);
    const int64_t offset = neighbour_offset(&problem->lattice, phase, axis, place.at[axis]);
    const Real here = field_at(problem, state, slot, at);
    const Real there = offset == NO_NEIGHBOUR ? 0 : field_at(problem, state, slot, at + offset);
    const Real difference = phase == PHASE_H ? there - here : here - there;
    const int64_t psi = volume_psi_index(problem, axis, component, place);
    return psi < 0 ? difference
                   : stretched(difference, cpml_at(&problem->stretch[axis], phase, place.at[axis]),
                               state_psi(state, axis, phase) + psi);
}

SHARED_INLINE void volume_update(const Problem *problem, const State *state, Phase phase, Axis a,
                                 Triple place) {
    const Axis b = next_axis(a), c = next_axis(b);
    const Slot slot = slot_of(phase, a);
    const int64_t at = place_index(problem, place);
    state->array[slot][at] = next_volume_flux(
        phase, state->array[slot][at], coefficient_at(problem->loss_factor[slot], at),
        volume_difference(problem, state, phase, a, b, place),
        volume_difference(problem, state, phase, a, c, place));
}

// Updates a phase's three components in place.
SHARED_INLINE void volume_update_cell(const Problem *problem, const State *state, Phase phase,
                                      Triple place) {
    volume_update(problem, state, phase, AXIS_X, place);
    volume_update(problem, state, phase, AXIS_Y, place);
    volume_update(problem, state, phase, AXIS_Z, place);
}
