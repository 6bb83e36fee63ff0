// A wire: cylinders along a chain of points, with flat ends and round bends.
#pragma once

#include "geometry/solid.h"

// One straight piece, in metres.
typedef struct {
    double from[AXES_3D], to[AXES_3D];
    double way[AXES_3D]; // of length 1
    double length;
} WireSegment;

extern const SolidKind wire_kind;

static inline size_t wire_segment_count(const Shape *wire) {
    return wire->points.count / AXES_3D - 1;
}

// Of a copy of the wire.
WireSegment wire_segment(const Solid *copy, size_t k);
// How far along the segment's line a point lies.
double segment_along(const WireSegment *segment, const double point[AXES_3D]);
double segment_distance(const WireSegment *segment, const double point[AXES_3D]);

// Whether it is thick enough, in all its cells, to be painted as a solid.
bool wire_is_thick(const Shape *wire, const Grid *grid);
