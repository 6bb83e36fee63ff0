// The Yee update of one site, in place, in 2-D and 3-D (Yee, IEEE Trans. Antennas Propag. 14, 302,
// 1966). A 2-D lattice has Hx, Hy and Ez alone, and no differences along z.
#pragma once

#include "cell/graded.h"
#include "cell/poles.h"
#include "cell/state.h"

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

// The difference along an axis in a slot's update.
SHARED_INLINE Real bare_difference(const FieldView *grid, Slot slot, Axis axis, CellIndex place) {
    const Problem *problem = &grid->problem;
    const Phase phase = slot_phase(slot);
    const Slot other = slot_of(other_phase(phase), third_axis(slot_axis(slot), axis));
    const Real *field = field_at(grid, other, place);
    const int64_t offset = neighbour_offset(&problem->lattice, phase, axis, place.at[axis]);
    const Real here = *field, there = offset == NO_NEIGHBOUR ? 0 : field[offset];
    return phase == PHASE_H ? there - here : here - there;
}

// The same after the CPML, whose psi it advances. Not for a graded plane.
SHARED_INLINE Real yee_difference(const FieldView *grid, Slot slot, Axis axis, CellIndex place) {
    const Problem *problem = &grid->problem;
    if (axis >= lattice_axes(&problem->lattice)) {
        return 0;
    }
    const Phase phase = slot_phase(slot);
    const Real difference = bare_difference(grid, slot, axis, place);
    Real *psi = psi_at(problem, &grid->state, slot, axis, place);
    const CpmlAxis *cpml = &problem->cpml[axis];
    return psi                  ? stretched(difference, cpml_at(cpml, phase, place.at[axis]), psi)
           : cpml->width[phase] ? cpml->scale[phase][place.at[axis]] * difference
                                : difference;
}

SHARED_INLINE Real yee_curl(const FieldView *grid, Slot slot, CellIndex place) {
    const Axis b = next_axis(slot_axis(slot)), c = next_axis(b);
    return curl_of(slot_phase(slot), yee_difference(grid, slot, b, place),
                   yee_difference(grid, slot, c, place));
}

SHARED_INLINE void yee_add_curl(const FieldView *grid, Slot slot, CellIndex place, Real curl) {
    Real *field = field_at(grid, slot, place);
    *field =
        next_field(*field, material_at(grid, slot, place), conductance_at(grid, slot, place), curl);
}

SHARED_INLINE void yee_update(const FieldView *grid, Slot slot, CellIndex place) {
    yee_add_curl(grid, slot, place, yee_curl(grid, slot, place));
}

// Advances the psi of a difference, and returns it, or 0 outside the CPML.
SHARED_INLINE Real advanced_psi(const FieldView *grid, Slot slot, Axis axis, CellIndex place,
                                Real difference) {
    Real *psi = psi_at(&grid->problem, &grid->state, slot, axis, place);
    if (!psi) {
        return 0;
    }
    const CpmlAxis *cpml = &grid->problem.cpml[axis];
    *psi = next_psi(difference, cpml_at(cpml, slot_phase(slot), place.at[axis]), *psi);
    return *psi;
}

// As yee_update, for Hx or Hy of a graded plane.
SHARED_INLINE void graded_plane_update(const FieldView *grid, Slot slot, CellIndex place) {
    const Axis axis = slot == SLOT_HX ? AXIS_Y : AXIS_X;
    const Real scale = grid->problem.cpml[axis].scale[PHASE_H][place.at[axis]];
    const Real span = span_at(&grid->problem, axis, place.at[axis]);
    const Real difference = bare_difference(grid, slot, axis, place);
    const Real seen = real_fma(span, advanced_psi(grid, slot, axis, place, difference), difference);
    Real *field = field_at(grid, slot, place);
    *field = next_field(*field, material_at(grid, slot, place) * scale,
                        conductance_at(grid, slot, place) * span, slot == SLOT_HX ? -seen : seen);
}

// As yee_curl, for Ez of a graded plane.
SHARED_INLINE Real graded_plane_curl(const FieldView *grid, CellIndex place) {
    Real scale[AXES_2D], difference[AXES_2D], psi[AXES_2D];
    for (int axis = 0; axis < AXES_2D; axis++) {
        scale[axis] = grid->problem.cpml[axis].scale[PHASE_E][place.at[axis]];
        difference[axis] = bare_difference(grid, SLOT_EZ, (Axis)axis, place);
        psi[axis] = advanced_psi(grid, SLOT_EZ, (Axis)axis, place, difference[axis]);
    }
    return graded_curl(scale, difference, psi);
}

// Updates a phase's three components in 3-D.
SHARED_INLINE void yee_update_cell(const FieldView *grid, Phase phase, CellIndex place) {
    yee_update(grid, slot_of(phase, AXIS_X), place);
    yee_update(grid, slot_of(phase, AXIS_Y), place);
    yee_update(grid, slot_of(phase, AXIS_Z), place);
}
