// Axis-aligned boxes, and points on a line. Lengths are in metres.
#pragma once

#include <math.h>

#include "core/components.h"

typedef struct {
    double from[AXES_3D], to[AXES_3D];
} Bounds;

#define ALL_SPACE ((Bounds){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}})

static inline double bounds_extent(const Bounds *bounds, Axis axis) {
    return bounds->to[axis] - bounds->from[axis];
}

static inline double bounds_middle(const Bounds *bounds, Axis axis) {
    return (bounds->from[axis] + bounds->to[axis]) / 2;
}

// The nearest coordinate within the bounds.
static inline double bounds_clamp(const Bounds *bounds, Axis axis, double at) {
    const double raised = at > bounds->from[axis] ? at : bounds->from[axis];
    return raised < bounds->to[axis] ? raised : bounds->to[axis];
}

static inline void bounds_move(Bounds *bounds, Axis axis, double distance) {
    bounds->from[axis] += distance;
    bounds->to[axis] += distance;
}

static inline bool bounds_overlap(const Bounds *a, const Bounds *b) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (a->to[axis] <= b->from[axis] || a->from[axis] >= b->to[axis]) {
            return false;
        }
    }
    return true;
}

// The point at a share of the way.
static inline void point_between(const double from[AXES_3D], const double to[AXES_3D], double share,
                                 double point[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        point[axis] = from[axis] + share * (to[axis] - from[axis]);
    }
}
