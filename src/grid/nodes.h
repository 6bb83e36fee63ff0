// The nodes are the places of slot Z in a plane, and the cells' corners in a volume. The second
// phase's slots lie on them, but for a volume's E, which lies half a cell on along its own axis.
#pragma once

#include "grid/grid.h"

// A slot that lies level with the nodes along an axis.
static inline Slot node_slot(Axis axis) {
    return axis == AXIS_Z ? SLOT_EX : SLOT_EZ;
}

// A fractional index, from a position in metres.
static inline double node_index(const Grid *grid, Axis axis, double position) {
    return grid_index(grid, node_slot(axis), axis, position);
}

static inline double node_position(const Grid *grid, Axis axis, double index) {
    return grid_position(grid, node_slot(axis), axis, index);
}

// Those in the domain or on its edge.
static inline Box nodes_of_domain(const Grid *grid) {
    Box box = grid_domain_box(grid, SLOT_EZ);
    const Box upright = grid_domain_box(grid, node_slot(AXIS_Z));
    box.from[AXIS_Z] = upright.from[AXIS_Z];
    box.to[AXIS_Z] = upright.to[AXIS_Z];
    return box;
}

// Whether a slot is of the second phase, and points along the faces with this normal.
static inline bool slot_is_tangent(Slot slot, Axis normal) {
    return slot_phase(slot) == PHASE_E && slot_axis(slot) != normal;
}
