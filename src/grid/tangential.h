// The tangential E and H on a surface between two layers of nodes, which TF/SF sources, flux
// monitors and modes all work with. E and H are the fields in the slots of those names, so in TE
// "E" is Hz, and "H" is electric.
//
// Take one tangential component of E, at the sites a and b = a + 1 along the normal. Halfway
// between them lies the tangential H across it, signed so that the power Re(E conj(H)) / 2 flows
// from a to b. For exp(-iωt), and with w the width of a site's box along the normal, the 2-D update
// is
//
//   i m H = (E(b) - E(a)) L / w        i m E = sum over the axes of (H(after) - H(before)) L / w
//
// Here L is the grid's reference length, and m is the site's immittance: Ω L ε0 ε for an electric
// field and Ω L μ0 μ for a magnetic one, with Ω = (2 / dt) sin(ω dt / 2). In 3-D, the equation of H
// also has minus the difference of the normal E along the axis of the tangential one.
#pragma once

#include "grid/grid.h"

static inline bool slot_is_tangential_e(Slot slot, Axis normal) {
    return slot_phase(slot) == PHASE_E && slot_axis(slot) != normal;
}

// The slot of the H that goes with a slot of tangential E.
static inline Slot tangential_h_slot(Slot e_slot, Axis normal) {
    return slot_of(PHASE_H, third_axis(normal, slot_axis(e_slot)));
}

// That slot's field component for H = 1.
static inline double tangential_h_sign(const Grid *grid, Slot e_slot, Axis normal) {
    const bool te = grid->polarization == POLARIZATION_TE;
    return (normal == next_axis(slot_axis(e_slot))) == te ? 1 : -1;
}
