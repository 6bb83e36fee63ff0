#include "geometry/strip_section.h"

#include "core/picture.h"

typedef LIST(double) Coordinates;

static bool add_rectangles(const Crossings *crossings, double low, double high,
                           Coordinates *points) {
    double from, to;
    for (size_t next = 0; crossings_next_span(crossings, &next, &from, &to);) {
        const double corners[] = {from, low, to, low, to, high, from, high};
        if (!LIST_RESERVE(points, COUNT_OF(corners))) {
            return false;
        }
        memcpy(points->items + points->count, corners, sizeof corners);
        points->count += COUNT_OF(corners);
    }
    return true;
}

bool strip_section(const Solid *solid, const Shape *shape, Axis normal, double position,
                   int64_t strips, FlatShapes *cuts) {
    enum { CORNERS = 4 };
    const Axis along = slice_axis(normal, AXIS_X), across = slice_axis(normal, AXIS_Y);
    const double step = bounds_extent(&solid->bounds, across) / (double)strips;
    Crossings crossings = {0};
    Coordinates points = {0};
    for (int64_t k = 0; k < strips && !crossings.failed; k++) {
        const double low = solid->bounds.from[across] + (double)k * step;
        double point[AXES_3D] = {0};
        point[normal] = position;
        point[across] = low + step / 2;
        crossings.list.count = 0;
        solid->kind->scan(solid, along, point, &crossings);
        crossings_sort(&crossings);
        crossings.failed |= !add_rectangles(&crossings, low, low + step, &points);
    }
    Shape flat = flat_shape(shape, normal, SHAPE_LAYOUT);
    flat.center[AXIS_X] = flat.center[AXIS_Y] = 0;
    flat.layout.loop_count = points.count / AXES_2D / CORNERS;
    uint32_t *ends = pool_allocate(&cuts->pool, flat.layout.loop_count, sizeof *ends);
    for (uint32_t k = 0; ends && k < flat.layout.loop_count; k++) {
        ends[k] = CORNERS * (k + 1);
    }
    flat.layout.ends = ends;
    flat.points =
        (Numbers){pool_copy(&cuts->pool, points.items, points.count, sizeof(double)), points.count};
    LIST_FREE(&points);
    LIST_FREE(&crossings.list);
    return !crossings.failed && !cuts->pool.failed && LIST_PUSH(cuts, flat);
}
