// The nodes are the places of SLOT_EZ in 2-D, and the cells' corners in 3-D, where each component
// of E lies half a cell past a node along its own axis. Boxes and surfaces are given in nodes.
#pragma once

#include "grid/grid.h"

// A slot that has the nodes' coordinates along an axis.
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
    const Box along_z = grid_domain_box(grid, node_slot(AXIS_Z));
    box.from[AXIS_Z] = along_z.from[AXIS_Z];
    box.to[AXIS_Z] = along_z.to[AXIS_Z];
    return box;
}
