// The Yee update of one site, in place, in 2-D and 3-D (Yee, IEEE Trans. Antennas Propag. 14, 302,
// 1966). A 2-D lattice has Hx, Hy and Ez alone, and no differences along z.
#pragma once

#include "cell/state.h"

// A state that is stepped in place.
typedef struct {
    Problem problem;
    State state;
    Real *ez; // the field of SLOT_EZ for each cell of a 2-D lattice; NULL in 3-D
} PlainGrid;

SHARED_INLINE Phase other_phase(Phase phase) {
    return phase == PHASE_H ? PHASE_E : PHASE_H;
}

#define NO_NEIGHBOUR INT64_MIN

// How many elements away the neighbour lies that a phase's differences read: the next cell along
// the axis for H, and the one before for E. NO_NEIGHBOUR past a closed end.
SHARED_INLINE int64_t neighbour_offset(const Lattice *lattice, Phase phase, Axis axis,
                                       int64_t index) {
    const int64_t stride = lattice_stride(lattice, axis);
    const int64_t last = lattice->count[axis] - 1, step = phase == PHASE_H ? stride : -stride;
    if (index != (phase == PHASE_H ? last : 0)) {
        return step;
    }
    return lattice->periodic[axis] ? -last * step : NO_NEIGHBOUR;
}

SHARED_INLINE Real plain_field(const PlainGrid *grid, Slot slot, int64_t at) {
    return slot == SLOT_EZ && grid->ez ? grid->ez[at]
                                       : field_at(&grid->problem, &grid->state, slot, at);
}

// The difference along an axis in a slot's update, after the CPML, whose psi it advances.
SHARED_INLINE Real yee_difference(const PlainGrid *grid, Slot slot, Axis axis, CellIndex place) {
    const Problem *problem = &grid->problem;
    if (axis >= lattice_axes(&problem->lattice)) {
        return 0;
    }
    const Phase phase = slot_phase(slot);
    const Slot other = slot_of(other_phase(phase), third_axis(slot_axis(slot), axis));
    const int64_t at = place_index(problem, place);
    const int64_t offset = neighbour_offset(&problem->lattice, phase, axis, place.at[axis]);
    const Real here = plain_field(grid, other, at);
    const Real there = offset == NO_NEIGHBOUR ? 0 : plain_field(grid, other, at + offset);
    const Real difference = phase == PHASE_H ? there - here : here - there;
    Real *psi = psi_at(problem, &grid->state, slot, axis, place);
    return psi ? stretched(difference, cpml_at(&problem->cpml[axis], phase, place.at[axis]), psi)
               : difference;
}

SHARED_INLINE void yee_update(const PlainGrid *grid, Slot slot, CellIndex place) {
    const Axis b = next_axis(slot_axis(slot)), c = next_axis(b);
    const int64_t at = place_index(&grid->problem, place);
    Real *flux = &grid->state.array[slot][at];
    *flux =
        next_flux_3d(slot_phase(slot), *flux, coefficient_at(grid->problem.loss_factor[slot], at),
                     yee_difference(grid, slot, b, place), yee_difference(grid, slot, c, place));
}

// Updates a phase's three components in 3-D.
SHARED_INLINE void yee_update_cell(const PlainGrid *grid, Phase phase, CellIndex place) {
    yee_update(grid, slot_of(phase, AXIS_X), place);
    yee_update(grid, slot_of(phase, AXIS_Y), place);
    yee_update(grid, slot_of(phase, AXIS_Z), place);
}
