#include "geometry/outline.h"

#include <complex.h>

#include "core/constants.h"

enum { FEWEST_SEGMENTS = 16, MOST_SEGMENTS = 1 << 14 }; // of a whole turn
enum { AREA_LINES = 64 };

static bool add_vertex(Vertices *store, double x, double y, bool face) {
    return LIST_PUSH(store, (Vertex){{x, y}, .face = face});
}

// A multiple of 4, so that a whole curve keeps its symmetry. A chord's sagitta is r step² / 8.
static double segments_per_turn(double radius, double tolerance) {
    const double wanted = 2 * PI * sqrt(radius / (8 * tolerance));
    return 4 * ceil(fmin(fmax(wanted, FEWEST_SEGMENTS), MOST_SEGMENTS) / 4);
}

// An elliptic arc, both ends included; `last_face` is for the edge that leaves its end. The
// vertices lie just outside the curve, so that the chords keep its area.
static bool add_arc(Vertices *store, const double radius[AXES_2D], double from, double to,
                    double tolerance, bool last_face) {
    const double per_turn = segments_per_turn(fmax(radius[AXIS_X], radius[AXIS_Y]), tolerance);
    const int segments = (int)fmax(round(per_turn * fabs(to - from) / (2 * PI)), 1);
    const double step = (to - from) / segments;
    const double swell = sqrt(step / sin(step));
    const bool whole = fabs(to - from) >= 2 * PI;
    bool added = true;
    for (int k = 0; k <= segments && added; k++) {
        const double angle = k == segments && whole ? from : from + k * step;
        added = add_vertex(store, swell * radius[AXIS_X] * cos(angle),
                           swell * radius[AXIS_Y] * sin(angle), k < segments || last_face);
    }
    return added;
}

static bool add_ring(Vertices *store, const Shape *ring, double tolerance) {
    const double outer[] = {ring->outer_radius, ring->outer_radius};
    const double inner[] = {ring->inner_radius, ring->inner_radius};
    const bool open = ring->arc[1] - ring->arc[0] < 2 * PI * (1 - 1e-12);
    const double from = open ? ring->arc[0] : 0, to = open ? ring->arc[1] : 2 * PI;
    if (!add_arc(store, outer, from, to, tolerance, open)) {
        return false;
    }
    return ring->inner_radius > 0 ? add_arc(store, inner, to, from, tolerance, open)
                                  : !open || add_vertex(store, 0, 0, true);
}

static bool add_polygon(Vertices *store, Numbers points) {
    bool added = true;
    for (size_t k = 0; k + 1 < points.count && added; k += 2) {
        added = add_vertex(store, points.values[k], points.values[k + 1], true);
    }
    return added;
}

static bool add_layout(Vertices *store, const Shape *shape) {
    const size_t first = store->count;
    const bool added = add_polygon(store, shape->points);
    for (uint32_t k = 0, start = 0; k < shape->layout.loop_count && added; k++) {
        const uint32_t end = shape->layout.ends[k];
        store->items[first + end - 1].back = end - 1 - start;
        start = end;
    }
    return added;
}

static bool add_about_origin(Vertices *store, const Shape *shape, double tolerance) {
    const double x = shape->size[AXIS_X] / 2, y = shape->size[AXIS_Y] / 2;
    switch (shape->kind) {
    case SHAPE_ELLIPSE:
        return add_arc(store, (const double[]){x, y}, 0, 2 * PI, tolerance, false);
    case SHAPE_RING:
        return add_ring(store, shape, tolerance);
    case SHAPE_POLYGON:
        return add_polygon(store, shape->points);
    case SHAPE_LAYOUT:
        return add_layout(store, shape);
    default:
        return add_polygon(store, (Numbers){(const double[]){-x, -y, x, -y, x, y, -x, y}, 8});
    }
}

bool outline_of_shape(const Shape *shape, double tolerance, Vertices *store, Polygon *outline) {
    const size_t first = store->count;
    const bool added = add_about_origin(store, shape, tolerance);
    *outline = (Polygon){store, first, store->count - first};
    const double cosine = cos(shape->angle), sine = sin(shape->angle);
    for (size_t k = first; k < store->count && added; k++) {
        double *at = store->items[k].at;
        const double x = at[AXIS_X], y = at[AXIS_Y];
        at[AXIS_X] = shape->center[AXIS_X] + cosine * x - sine * y;
        at[AXIS_Y] = shape->center[AXIS_Y] + sine * x + cosine * y;
    }
    return added;
}

// The signed area cancels where a polygon crosses itself, so it is sampled too. The larger counts.
static double covered_area(Polygon polygon) {
    Bounds bounds;
    polygon_bounds(polygon, (const double[AXES_2D]){0}, &bounds);
    const double area = polygon_area(polygon), width = bounds_extent(&bounds, AXIS_X) / AREA_LINES;
    Crossings crossings = {0};
    double sampled = 0, from, to;
    for (int line = 0; line < AREA_LINES; line++) {
        crossings.list.count = 0;
        polygon_scan(polygon, AXIS_Y, bounds.from[AXIS_X] + (line + 0.5) * width, 0, &crossings);
        crossings_sort(&crossings);
        for (size_t next = 0; crossings_next_span(&crossings, &next, &from, &to);) {
            sampled += width * (to - from);
        }
    }
    LIST_FREE(&crossings.list);
    return sampled > 1.1 * area ? sampled : area;
}

// The width of the rectangle that has the polygon's area and perimeter, or else of a square. It is
// 0 if memory ran out.
static double polygon_thickness(Numbers points) {
    Vertices store = {0};
    const Polygon polygon = {&store, 0, add_polygon(&store, points) ? store.count : 0};
    double quarter = 0;
    for (size_t k = 0; k < polygon.count; k++) {
        const Vertex *a = polygon_vertex(polygon, k), *b = polygon_vertex(polygon, k + 1);
        quarter += hypot(b->at[AXIS_X] - a->at[AXIS_X], b->at[AXIS_Y] - a->at[AXIS_Y]) / 4;
    }
    const double area = covered_area(polygon), slack = quarter * quarter - area;
    LIST_FREE(&store);
    return slack > 0 ? area / (quarter + sqrt(slack)) : quarter;
}

// A conductor leaves a gap if it fits between two opposite corners of a cell. This is their
// distance along one of the shape's own axes.
static double gapless_size(const Shape *shape, const double cell[AXES_3D], Axis axis) {
    return shape->kind == SHAPE_RECTANGLE ? fabs(cos(shape->angle)) * cell[axis] +
                                                fabs(sin(shape->angle)) * cell[other_axis(axis)]
                                          : hypot(cell[AXIS_X], cell[AXIS_Y]);
}

static bool can_widen(const Shape *shape) {
    return shape->kind == SHAPE_RECTANGLE || shape->kind == SHAPE_ELLIPSE ||
           shape->kind == SHAPE_RING;
}

ShapeTraits outline_traits(const Shape *shape, const double cell[AXES_3D]) {
    const Axis thin = shape->size[AXIS_X] < shape->size[AXIS_Y] ? AXIS_X : AXIS_Y;
    ShapeTraits traits = {.thickness = shape->size[thin],
                          .cell = fmax(cell[AXIS_X], cell[AXIS_Y]),
                          .gapless = gapless_size(shape, cell, thin),
                          .curved = shape->kind == SHAPE_ELLIPSE || shape->kind == SHAPE_RING,
                          .can_widen = can_widen(shape)};
    if (shape->kind == SHAPE_RING) {
        traits.thickness =
            (shape->outer_radius - shape->inner_radius) * (shape->inner_radius > 0 ? 1 : 2);
    } else if (shape->kind == SHAPE_POLYGON) {
        traits.thickness = polygon_thickness(shape->points);
    } else if (shape->kind == SHAPE_LAYOUT) {
        traits.thickness = shape->layout.thickness;
    } else if (shape->kind == SHAPE_RECTANGLE && fabs(remainder(shape->angle, PI / 2)) < 1e-6) {
        traits.axial = true;
        traits.cell = cell[fabs(cos(shape->angle)) > 0.5 ? thin : other_axis(thin)];
    }
    traits.radius = shape->kind == SHAPE_RING ? shape->outer_radius : traits.thickness / 2;
    return traits;
}

void outline_widen(Shape *shape, const double cell[AXES_3D]) {
    const double wall = shape->outer_radius - shape->inner_radius;
    const double lack = fmax(gapless_size(shape, cell, AXIS_X) - wall, 0);
    shape->inner_radius = fmax(shape->inner_radius - lack / 2, 0);
    shape->outer_radius += lack / 2;
    for (Axis axis = AXIS_X; axis < AXES_2D && can_widen(shape); axis++) {
        shape->size[axis] = fmax(shape->size[axis], gapless_size(shape, cell, axis));
    }
}

// The distance is to first order, from the gradient of the ellipse's equation.
bool outline_curve(const Shape *shape, int k, double x, double y, SurfaceOffset *offset) {
    const bool ring = shape->kind == SHAPE_RING;
    if (k >= (ring ? 2 : shape->kind == SHAPE_ELLIPSE)) {
        return false;
    }
    const double outwards = k == 0 ? 1 : -1, r = k == 0 ? shape->outer_radius : shape->inner_radius;
    const double a = ring ? r : shape->size[AXIS_X] / 2, b = ring ? r : shape->size[AXIS_Y] / 2;
    const double complex turn = cexp(I * shape->angle);
    const double complex own = (x - shape->center[AXIS_X] + I * (y - shape->center[AXIS_Y])) / turn;
    const double radius = hypot(creal(own) / a, cimag(own) / b);
    const double complex slope = (creal(own) / (a * a) + I * cimag(own) / (b * b)) / radius;
    const double complex normal = outwards * turn * slope / cabs(slope);
    *offset =
        (SurfaceOffset){outwards * (radius - 1) / cabs(slope), {creal(normal), cimag(normal)}};
    return true;
}
