#include "geometry/polygon.h"

Polygon polygon_loop(Polygon polygon, size_t k) {
    size_t last = k;
    while (polygon_next_index(polygon, last) > last) {
        last++;
    }
    return (Polygon){polygon.store, polygon.first + k, last + 1 - k};
}

void polygon_bounds(Polygon polygon, const double offset[AXES_2D], Bounds *bounds) {
    double low[] = {INFINITY, INFINITY}, high[] = {-INFINITY, -INFINITY};
    for (size_t k = 0; k < polygon.count; k++) {
        const double *at = polygon_vertex(polygon, k)->at;
        for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
            low[axis] = at[axis] < low[axis] ? at[axis] : low[axis];
            high[axis] = at[axis] > high[axis] ? at[axis] : high[axis];
        }
    }
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        bounds->from[axis] = low[axis] + offset[axis];
        bounds->to[axis] = high[axis] + offset[axis];
    }
}

// Negative if the outer loops run anticlockwise.
static double signed_area(Polygon polygon) {
    double twice = 0;
    for (size_t k = 0; k < polygon.count; k++) {
        const Vertex *a = polygon_vertex(polygon, k), *b = polygon_next(polygon, k);
        const double base = polygon_vertex(polygon, 0)->at[AXIS_Y];
        twice += (b->at[AXIS_X] - a->at[AXIS_X]) * (a->at[AXIS_Y] + b->at[AXIS_Y] - 2 * base);
    }
    return twice / 2;
}

double polygon_area(Polygon polygon) {
    return fabs(signed_area(polygon));
}

// 1 or -1 if the edge from a to b passes the line where `axis` has the value `at`, and else 0.
static int edge_winding(const Vertex *a, const Vertex *b, Axis axis, double at) {
    return (b->at[axis] > at) - (a->at[axis] > at);
}

// The other coordinate of the place where it does.
static double edge_crossing(const Vertex *a, const Vertex *b, Axis axis, double at) {
    const Axis other = other_axis(axis);
    return a->at[other] +
           (at - a->at[axis]) / (b->at[axis] - a->at[axis]) * (b->at[other] - a->at[other]);
}

bool polygon_contains(Polygon polygon, double x, double y) {
    int sum = 0;
    for (size_t k = 0; k < polygon.count; k++) {
        const Vertex *a = polygon_vertex(polygon, k), *b = polygon_next(polygon, k);
        const int winding = edge_winding(a, b, AXIS_X, x);
        sum += winding != 0 && edge_crossing(a, b, AXIS_X, x) < y ? winding : 0;
    }
    return sum != 0;
}

void polygon_scan(Polygon polygon, Axis along, double line, double shift, Crossings *crossings) {
    const Axis axis = other_axis(along);
    for (size_t k = 0; k < polygon.count; k++) {
        const Vertex *a = polygon_vertex(polygon, k), *b = polygon_next(polygon, k);
        const int winding = edge_winding(a, b, axis, line);
        if (winding != 0) {
            const double x = b->at[AXIS_X] - a->at[AXIS_X], y = b->at[AXIS_Y] - a->at[AXIS_Y];
            const double at = edge_crossing(a, b, axis, line) + shift;
            crossings_add(crossings, (Crossing){at, {y, -x}, .winding = winding});
        }
    }
}

// For an edge that passes the line. Writes one vertex or two, and returns the place after them.
static Vertex *cut_edge(const Vertex *a, const Vertex *b, ClipLine line, bool leaves,
                        Vertex *next) {
    const Axis other = other_axis(line.axis);
    const double crossing = edge_crossing(a, b, line.axis, line.at);
    const int count = line.reach != line.at ? 2 : 1;
    for (int k = 0; k < count; k++, next++) {
        const bool is_far = leaves == (k == count - 1);
        next->at[other] = crossing;
        next->at[line.axis] = is_far ? line.reach : line.at;
        next->face = a->face && !(leaves && is_far);
        next->back = 0;
    }
    return next;
}

bool polygon_clip(Polygon *polygon, ClipLine line, Vertices *store) {
    if (!LIST_RESERVE(store, 3 * polygon->count)) {
        return false;
    }
    const double outwards = line.side == SIDE_HIGH ? 1 : -1;
    const Polygon given = *polygon;
    const Vertex *items = given.count > 0 ? polygon_vertex(given, 0) : NULL;
    Vertex *const first = store->items + store->count, *loop = first, *next = first;
    for (size_t k = 0; k < given.count; k++) {
        const Vertex *a = &items[k], *b = &items[polygon_next_index(given, k)];
        const bool a_stays = outwards * (a->at[line.axis] - line.at) < 0;
        if (a_stays) {
            *next = *a;
            next++->back = 0;
        }
        if (a_stays != (outwards * (b->at[line.axis] - line.at) < 0)) {
            next = cut_edge(a, b, line, a_stays, next);
        }
        if (b <= a && next > loop) {
            next[-1].back = (uint32_t)(next - 1 - loop);
            loop = next;
        }
    }
    *polygon = (Polygon){store, store->count, (size_t)(next - first)};
    store->count += polygon->count;
    return true;
}

// Whether all vertices of a loop lie past one side of a box. The first that does not ends the
// search.
static bool lies_past(const Vertex *first, const Vertex *last, Axis axis, double at,
                      double outwards) {
    const Vertex *vertex = first;
    while (vertex <= last && outwards * (vertex->at[axis] - at) >= 0) {
        vertex++;
    }
    return vertex > last;
}

bool polygon_keep_loops(Polygon *polygon, const Bounds *box, Vertices *store) {
    if (!LIST_RESERVE(store, polygon->count)) {
        return false;
    }
    const size_t start = store->count;
    // From the end, since a loop's last vertex tells its length.
    for (size_t end = polygon->count; end > 0;) {
        const Vertex *last = polygon_vertex(*polygon, end - 1);
        const size_t count = last->back > 0 ? last->back + (size_t)1 : end;
        const Vertex *first = last + 1 - count;
        bool outside = false;
        for (Axis axis = AXES_2D; axis-- > AXIS_X && !outside;) {
            outside = lies_past(first, last, axis, box->from[axis], -1) ||
                      lies_past(first, last, axis, box->to[axis], 1);
        }
        if (!outside) {
            memcpy(store->items + store->count, first, count * sizeof *first);
            store->count += count;
        }
        end -= count;
    }
    *polygon = (Polygon){store, start, store->count - start};
    return true;
}

// Of length 1, to the right of the edge that leaves vertex k. It is 0 where there is no face.
static void right_normal(Polygon loop, size_t k, double normal[AXES_2D]) {
    const Vertex *a = polygon_vertex(loop, k), *b = polygon_vertex(loop, k + 1);
    const double x = b->at[AXIS_X] - a->at[AXIS_X], y = b->at[AXIS_Y] - a->at[AXIS_Y];
    const double scale = a->face && hypot(x, y) > 0 ? 1 / hypot(x, y) : 0;
    normal[AXIS_X] = scale * y;
    normal[AXIS_Y] = -scale * x;
}

bool polygon_offset(Polygon *polygon, double distance, Vertices *store) {
    if (!LIST_RESERVE(store, polygon->count)) {
        return false;
    }
    const double rightwards = signed_area(*polygon) < 0 ? distance : -distance;
    const size_t first = store->count;
    while (store->count - first < polygon->count) {
        const Polygon loop = polygon_loop(*polygon, store->count - first);
        for (size_t k = 0; k < loop.count; k++) {
            double before[AXES_2D], after[AXES_2D];
            right_normal(loop, (k + loop.count - 1) % loop.count, before);
            right_normal(loop, k, after);
            // A mitre is at most twice as long as the distance.
            const double scale =
                rightwards /
                fmax(1 + before[AXIS_X] * after[AXIS_X] + before[AXIS_Y] * after[AXIS_Y], 0.5);
            Vertex moved = *polygon_vertex(loop, k);
            for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
                moved.at[axis] += scale * (before[axis] + after[axis]);
            }
            store->items[store->count++] = moved;
        }
    }
    *polygon = (Polygon){store, first, polygon->count};
    return true;
}
