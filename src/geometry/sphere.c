#include "geometry/sphere.h"

#include <math.h>

enum { LINES = 4 }; // along each side of a box

static const double LEAST_WEIGHT = 1e-3;

static double clamped(double value, double low, double high) {
    const double raised = value > low ? value : low;
    return raised < high ? raised : high;
}

static double from_center(const Patch *sphere, const Bounds *edges, Axis axis, double at) {
    return clamped(at, edges->from[axis], edges->to[axis]) - sphere->offset[axis];
}

MaskCover sphere_cover(const Patch *sphere, const Bounds *edges, const Bounds *box) {
    double nearest = 0, farthest = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double low = from_center(sphere, edges, axis, box->from[axis]);
        const double high = from_center(sphere, edges, axis, box->to[axis]);
        const double near = clamped(0, low, high), far = high > -low ? high : low;
        nearest += near * near;
        farthest += far * far;
    }
    const double limit = sphere->radius * sphere->radius;
    return nearest >= limit ? MASK_CLEAR : farthest <= limit ? MASK_SOLID : MASK_MIXED;
}

// Of the line that passes the centre at this squared distance.
static inline Chord chord_at(const Patch *sphere, const Bounds *edges, Axis along, double miss) {
    const double half = sqrt(clamped(sphere->radius * sphere->radius - miss, 0, INFINITY));
    Chord chord = {{sphere->offset[along] - half, sphere->offset[along] + half},
                   half / sphere->radius};
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        const double end = chord.ends[side];
        chord.ends[side] = end < edges->from[along] ? -INFINITY
                           : end > edges->to[along] ? INFINITY
                                                    : end;
    }
    return chord;
}

Chord sphere_chord(const Patch *sphere, const Bounds *edges, Axis along,
                   const double point[AXES_3D]) {
    const Axis b = next_axis(along), c = next_axis(b);
    const double u = from_center(sphere, edges, b, point[b]);
    const double v = from_center(sphere, edges, c, point[c]);
    return chord_at(sphere, edges, along, u * u + v * v);
}

double sphere_across(const Patch *sphere, const Bounds *edges, Axis axis,
                     const double point[AXES_3D]) {
    double squares[AXES_3D], total = 0;
    for (Axis a = AXIS_X; a < AXES_3D; a++) {
        const bool within = point[a] > edges->from[a] - 0.25 && point[a] < edges->to[a] + 0.25;
        const double distance = within ? point[a] - sphere->offset[a] : 0;
        squares[a] = distance * distance;
        total += squares[a];
    }
    return total > 0 ? squares[axis] / total : 1.0 / AXES_3D;
}

double sphere_weight(const Patch *sphere, const Bounds *edges, Axis along,
                     const double point[AXES_3D]) {
    const double across = sphere_across(sphere, edges, along, point);
    return across * across + LEAST_WEIGHT / 2;
}

static double fill_along(const Patch *sphere, const Bounds *edges, const Bounds *box, Axis along) {
    double squares[2][LINES], length = 0;
    Axis axis = along;
    for (int side = 0; side < 2; side++) {
        axis = next_axis(axis);
        for (int k = 0; k < LINES; k++) {
            const double at = box->from[axis] + (k + 0.5) / LINES * bounds_extent(box, axis);
            const double distance = from_center(sphere, edges, axis, at);
            squares[side][k] = distance * distance;
        }
    }
    for (int k = 0; k < LINES * LINES; k++) {
        const Chord chord =
            chord_at(sphere, edges, along, squares[0][k / LINES] + squares[1][k % LINES]);
        length += clamped(chord.ends[SIDE_HIGH], box->from[along], box->to[along]) -
                  clamped(chord.ends[SIDE_LOW], box->from[along], box->to[along]);
    }
    return length / (LINES * LINES * bounds_extent(box, along));
}

double sphere_fill(const Patch *sphere, const Bounds *edges, const Bounds *box,
                   const double site[AXES_3D]) {
    double fill = 0, total = 0;
    for (Axis along = AXIS_X; along < AXES_3D; along++) {
        const double weight = sphere_weight(sphere, edges, along, site) - LEAST_WEIGHT;
        if (weight > 0) {
            fill += weight * fill_along(sphere, edges, box, along);
            total += weight;
        }
    }
    return fill / total;
}
