#include "geometry/polygon.h"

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

double polygon_area(Polygon polygon) {
    double twice = 0;
    for (size_t k = 0; k < polygon.count; k++) {
        const Vertex *a = polygon_vertex(polygon, k), *b = polygon_vertex(polygon, k + 1);
        const double base = polygon_vertex(polygon, 0)->at[AXIS_Y];
        twice += (b->at[AXIS_X] - a->at[AXIS_X]) * (a->at[AXIS_Y] + b->at[AXIS_Y] - 2 * base);
    }
    return fabs(twice) / 2;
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
        const Vertex *a = polygon_vertex(polygon, k), *b = polygon_vertex(polygon, k + 1);
        const int winding = edge_winding(a, b, AXIS_X, x);
        sum += winding != 0 && edge_crossing(a, b, AXIS_X, x) < y ? winding : 0;
    }
    return sum != 0;
}

void polygon_scan(Polygon polygon, Axis along, double line, double shift, Crossings *crossings) {
    const Axis axis = other_axis(along);
    for (size_t k = 0; k < polygon.count; k++) {
        const Vertex *a = polygon_vertex(polygon, k), *b = polygon_vertex(polygon, k + 1);
        const int winding = edge_winding(a, b, axis, line);
        if (winding != 0) {
            const double x = b->at[AXIS_X] - a->at[AXIS_X], y = b->at[AXIS_Y] - a->at[AXIS_Y];
            const double at = edge_crossing(a, b, axis, line) + shift;
            crossings_add(crossings, (Crossing){at, {y, -x}, .winding = winding});
        }
    }
}

// Appends at most three vertices.
static void clip_edge(const Vertex *a, const Vertex *b, ClipLine line, Vertices *store) {
    const double outwards = line.side == SIDE_HIGH ? 1 : -1;
    const bool a_stays = outwards * (a->at[line.axis] - line.at) < 0;
    const bool b_stays = outwards * (b->at[line.axis] - line.at) < 0;
    if (a_stays) {
        store->items[store->count++] = *a;
    }
    if (a_stays == b_stays) {
        return;
    }
    Vertex near = *a;
    near.at[other_axis(line.axis)] = edge_crossing(a, b, line.axis, line.at);
    near.at[line.axis] = line.at;
    Vertex far = near;
    far.at[line.axis] = line.reach;
    if (line.reach != line.at) {
        store->items[store->count++] = a_stays ? near : far;
    }
    far.face = false;
    store->items[store->count++] = a_stays ? far : near;
}

bool polygon_clip(Polygon *polygon, ClipLine line, Vertices *store) {
    if (!LIST_RESERVE(store, 3 * polygon->count)) {
        return false;
    }
    const size_t first = store->count;
    for (size_t k = 0; k < polygon->count; k++) {
        clip_edge(polygon_vertex(*polygon, k), polygon_vertex(*polygon, k + 1), line, store);
    }
    *polygon = (Polygon){store, first, store->count - first};
    return true;
}
