// Closed polygons in a plane, whose points are complex numbers x + iy.
#pragma once

#include <complex.h>
#include <math.h>
#include <stdint.h>

#include "core/list.h"

typedef LIST(double complex) PlanePoints;

// It starts zeroed.
typedef struct {
    PlanePoints points;
    LIST(uint32_t) ends; // of each loop: the index after its last point
} Loops;

// An upright rectangle, with its sides.
typedef struct {
    double from[2], to[2];
} Extent;

#define NO_EXTENT ((Extent){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline double point_along(double complex point, int axis) {
    return axis == 0 ? creal(point) : cimag(point);
}

static inline double cross_product(double complex a, double complex b) {
    return creal(a) * cimag(b) - cimag(a) * creal(b);
}

static inline double dot_product(double complex a, double complex b) {
    return creal(a) * creal(b) + cimag(a) * cimag(b);
}

static inline void extent_include(Extent *extent, double complex point) {
    for (int axis = 0; axis < 2; axis++) {
        const double at = point_along(point, axis);
        extent->from[axis] = at < extent->from[axis] ? at : extent->from[axis];
        extent->to[axis] = at > extent->to[axis] ? at : extent->to[axis];
    }
}

static inline bool extents_meet(const Extent *a, const Extent *b) {
    return a->from[0] <= b->to[0] && b->from[0] <= a->to[0] && a->from[1] <= b->to[1] &&
           b->from[1] <= a->to[1];
}

static inline bool extent_holds(const Extent *outer, const Extent *inner) {
    return outer->from[0] <= inner->from[0] && inner->to[0] <= outer->to[0] &&
           outer->from[1] <= inner->from[1] && inner->to[1] <= outer->to[1];
}

static inline size_t loop_start(const Loops *loops, size_t loop) {
    return loop == 0 ? 0 : loops->ends.items[loop - 1];
}

Extent extent_of(const double complex *points, size_t count);
// Positive if the points run anticlockwise.
double loop_area(const double complex *points, size_t count);
double loop_perimeter(const double complex *points, size_t count);
// Keeps the part within a window. `spare` is working memory. Both are false if memory ran out.
bool loop_clip(PlanePoints *loop, const Extent *window, PlanePoints *spare);
bool loops_add(Loops *loops, const double complex *points, size_t count);
void loops_free(Loops *loops);
