#include "geometry/outline.h"

#include <math.h>

#include "core/constants.h"

enum { FEWEST_SEGMENTS = 16, MOST_SEGMENTS = 1 << 14 }; // of a whole turn

static bool add_vertex(Outline *outline, double x, double y, bool face) {
    return LIST_PUSH(outline, (Vertex){{x, y}, face});
}

// A multiple of 4, so that a whole curve keeps its symmetry. A chord's sagitta is r step² / 8.
static double segments_per_turn(double radius, double tolerance) {
    const double wanted = 2 * PI * sqrt(radius / (8 * tolerance));
    return 4 * ceil(fmin(fmax(wanted, FEWEST_SEGMENTS), MOST_SEGMENTS) / 4);
}

// An elliptic arc, both ends included; `last_face` is for the edge that leaves its end. The
// vertices lie just outside the curve, so that the chords keep its area.
static bool add_arc(Outline *outline, const double radius[AXES_2D], double from, double to,
                    double tolerance, bool last_face) {
    const double per_turn = segments_per_turn(fmax(radius[AXIS_X], radius[AXIS_Y]), tolerance);
    const int segments = (int)fmax(round(per_turn * fabs(to - from) / (2 * PI)), 1);
    const double step = (to - from) / segments;
    const double swell = sqrt(step / sin(step));
    const bool whole = fabs(to - from) >= 2 * PI;
    bool added = true;
    for (int k = 0; k <= segments && added; k++) {
        const double angle = k == segments && whole ? from : from + k * step;
        added = add_vertex(outline, swell * radius[AXIS_X] * cos(angle),
                           swell * radius[AXIS_Y] * sin(angle), k < segments || last_face);
    }
    return added;
}

static bool add_ring(Outline *outline, const Shape *ring, double tolerance) {
    const double outer[] = {ring->outer_radius, ring->outer_radius};
    const double inner[] = {ring->inner_radius, ring->inner_radius};
    const bool open = ring->arc[1] - ring->arc[0] < 2 * PI * (1 - 1e-12);
    const double from = open ? ring->arc[0] : 0, to = open ? ring->arc[1] : 2 * PI;
    if (!add_arc(outline, outer, from, to, tolerance, open)) {
        return false;
    }
    return ring->inner_radius > 0 ? add_arc(outline, inner, to, from, tolerance, open)
                                  : !open || add_vertex(outline, 0, 0, true);
}

static bool add_polygon(Outline *outline, Numbers points) {
    bool added = true;
    for (size_t k = 0; k + 1 < points.count && added; k += 2) {
        added = add_vertex(outline, points.values[k], points.values[k + 1], true);
    }
    return added;
}

static bool add_about_origin(Outline *outline, const Shape *shape, double tolerance) {
    const double x = shape->size[AXIS_X] / 2, y = shape->size[AXIS_Y] / 2;
    switch (shape->kind) {
    case SHAPE_ELLIPSE:
    case SHAPE_SPHERE:
        return add_arc(outline, (const double[]){x, y}, 0, 2 * PI, tolerance, false);
    case SHAPE_RING:
        return add_ring(outline, shape, tolerance);
    case SHAPE_POLYGON:
        return add_polygon(outline, shape->points);
    default:
        return add_polygon(outline, (Numbers){(const double[]){-x, -y, x, -y, x, y, -x, y}, 8});
    }
}

bool outline_of_shape(const Shape *shape, double tolerance, Outline *outline) {
    const size_t first = outline->count;
    if (!add_about_origin(outline, shape, tolerance)) {
        return false;
    }
    const double cosine = cos(shape->angle), sine = sin(shape->angle);
    for (size_t k = first; k < outline->count; k++) {
        double *at = outline->items[k].at;
        const double x = at[AXIS_X], y = at[AXIS_Y];
        at[AXIS_X] = shape->center[AXIS_X] + cosine * x - sine * y;
        at[AXIS_Y] = shape->center[AXIS_Y] + sine * x + cosine * y;
    }
    return true;
}
