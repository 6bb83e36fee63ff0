// The edges of the grid that stand for a thin wire. They join the nodes nearest to its points, so
// wires that meet or cross share a node.
#pragma once

#include "geometry/wire.h"
#include "media/marks.h"

typedef struct {
    Place nodes[SIDE_COUNT]; // in the wire's direction; they may lie past a period
    Axis axis;
    double way[AXES_3D];      // of the true wire there
    double along[SIDE_COUNT]; // m: how far along the true wire the nodes lie
    double impedance;         // of the cells around it, for the wire's radius
    double share;             // of it that the wire takes; below 1 only at a free end
    Side tip;                 // then: the node that the wire does not reach
} WireStep;

// It starts zeroed.
typedef struct {
    LIST(WireStep) steps;
    double moved;    // m: the most that a piece along an axis was moved sideways
    double radius;   // m: the least that it gets anywhere
    double slowness; // the share by which waves along it stay too slow; free ends make up for it
} WirePath;

static inline Place step_edge(const WireStep *step) {
    Place edge = step->nodes[SIDE_LOW];
    edge.at[step->axis] = (edge.at[step->axis] + step->nodes[SIDE_HIGH].at[step->axis]) / 2;
    return edge;
}

// The length of the staircase there, over that of the true wire.
static inline double step_staircase(const WireStep *step) {
    return fabs(step->way[AXIS_X]) + fabs(step->way[AXIS_Y]) + fabs(step->way[AXIS_Z]);
}

// In metres: the length of an edge along the axis that has the capacitance of the four across it.
double breadth_across(const Grid *grid, Place place, Axis axis);

// Replaces the path by that of one of the geometry's wires. False if memory ran out.
bool wire_path_trace(const Geometry *geometry, const Solid *wire, WirePath *path);
