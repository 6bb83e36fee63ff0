// Segments between points with whole coordinates, for which tests of sides are exact.
#pragma once

#include <stdint.h>

#include "core/list.h"

// No coordinate may be larger than 2 to this power, so that a product of three fits in a Product.
enum { COORDINATE_BITS = 35 };
__extension__ typedef __int128 Product;

typedef struct {
    int64_t x, y;
} WholePoint;

typedef struct {
    WholePoint from, to;
    int32_t winding; // how much larger the winding number is on its left than on its right
} Segment;

typedef LIST(Segment) Segments;

// What is left of the tests that a job may take, so that a hopeless one ends soon.
typedef struct {
    double tests;
} Budget;

static inline int compare_points(WholePoint a, WholePoint b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

// Twice the area of the triangle, positive if the point lies on the segment's left.
static inline Product left_of(const Segment *segment, WholePoint point) {
    return (Product)(segment->to.x - segment->from.x) * (point.y - segment->from.y) -
           (Product)(segment->to.y - segment->from.y) * (point.x - segment->from.x);
}

static inline int side_of(const Segment *segment, WholePoint point) {
    const Product left = left_of(segment, point);
    return (left > 0) - (left < 0);
}

static inline Segment segment_reversed(Segment segment) {
    return (Segment){segment.to, segment.from, -segment.winding};
}

// Points each from its lesser end to its greater, and sorts them by the first and then
// anticlockwise. Equal ones become one, with the sum of their windings, or none if that is 0.
void segments_merge(Segments *segments);
