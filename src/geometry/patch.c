#include "geometry/patch.h"

#include <math.h>

void patch_measure(Patch *patch) {
    Bounds bounds = {{INFINITY, INFINITY, patch->bounds.from[AXIS_Z]},
                     {-INFINITY, -INFINITY, patch->bounds.to[AXIS_Z]}};
    patch->has_face = false;
    for (size_t k = 0; k < patch->count; k++) {
        const Vertex vertex = patch_vertex(patch, k);
        patch->has_face |= vertex.face;
        for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
            const double at = vertex.at[axis] + patch->offset[axis];
            bounds.from[axis] = at < bounds.from[axis] ? at : bounds.from[axis];
            bounds.to[axis] = at > bounds.to[axis] ? at : bounds.to[axis];
        }
    }
    patch->bounds = bounds;
}

bool shape_bounds(const Shape *shape, double tolerance, Bounds *bounds) {
    Outline outline = {0};
    const bool traced = outline_of_shape(shape, tolerance, &outline);
    Patch patch = {&outline, .count = outline.count};
    patch_measure(&patch);
    LIST_FREE(&outline);
    *bounds = patch.bounds;
    bounds->from[AXIS_Z] = shape->center[AXIS_Z] - shape->size[AXIS_Z] / 2;
    bounds->to[AXIS_Z] = shape->center[AXIS_Z] + shape->size[AXIS_Z] / 2;
    return traced;
}

void patch_move(Patch *patch, Axis axis, double distance) {
    patch->offset[axis] += distance;
    patch->bounds.from[axis] += distance;
    patch->bounds.to[axis] += distance;
}

static Vertex crossing(Vertex a, Vertex b, Axis axis, double at) {
    const Axis other = other_axis(axis);
    a.at[other] += (at - a.at[axis]) / (b.at[axis] - a.at[axis]) * (b.at[other] - a.at[other]);
    a.at[axis] = at;
    return a;
}

// One edge's part of the Sutherland-Hodgman algorithm: at most three vertices.
static void clip_edge(Vertex a, Vertex b, Cut cut, Outline *store) {
    const double outwards = cut.side == SIDE_HIGH ? 1 : -1;
    const bool a_kept = outwards * (a.at[cut.axis] - cut.at) < 0;
    const bool b_kept = outwards * (b.at[cut.axis] - cut.at) < 0;
    if (a_kept) {
        store->items[store->count++] = a;
    }
    if (a_kept == b_kept) {
        return;
    }
    const Vertex near = crossing(a, b, cut.axis, cut.at);
    Vertex far = near;
    far.at[cut.axis] = cut.reach;
    if (cut.reach != cut.at) {
        store->items[store->count++] = a_kept ? near : far;
    }
    far.face = false;
    store->items[store->count++] = a_kept ? far : near;
}

bool patch_clip(Patch *patch, Cut cut, Outline *store) {
    const bool below = patch->bounds.to[cut.axis] <= cut.at;
    const bool above = patch->bounds.from[cut.axis] >= cut.at;
    if (below || above || patch->count == 0) {
        patch->count = (cut.side == SIDE_HIGH ? below : above) ? patch->count : 0;
        return true;
    }
    if (!LIST_RESERVE(store, 3 * patch->count)) {
        return false;
    }
    cut.at -= patch->offset[cut.axis];
    cut.reach -= patch->offset[cut.axis];
    const size_t first = store->count;
    for (size_t k = 0; k < patch->count; k++) {
        clip_edge(patch_vertex(patch, k), patch_vertex(patch, k + 1), cut, store);
    }
    patch->store = store;
    patch->first = first;
    patch->count = store->count - first;
    patch_measure(patch);
    return true;
}

double patch_area(const Patch *patch) {
    const double base = patch->bounds.from[AXIS_Y] - patch->offset[AXIS_Y];
    double twice = 0;
    for (size_t k = 0; k < patch->count; k++) {
        const Vertex a = patch_vertex(patch, k), b = patch_vertex(patch, k + 1);
        twice += (b.at[AXIS_X] - a.at[AXIS_X]) * (a.at[AXIS_Y] + b.at[AXIS_Y] - 2 * base);
    }
    return fabs(twice) / 2;
}

bool patch_contains(const Patch *patch, const double point[AXES_2D]) {
    const double x = point[AXIS_X] - patch->offset[AXIS_X];
    const double y = point[AXIS_Y] - patch->offset[AXIS_Y];
    int winding = 0;
    for (size_t k = 0; k < patch->count; k++) {
        const Vertex a = patch_vertex(patch, k), b = patch_vertex(patch, k + 1);
        const int direction = (b.at[AXIS_X] > x) - (a.at[AXIS_X] > x);
        if (direction != 0 && crossing(a, b, AXIS_X, x).at[AXIS_Y] < y) {
            winding += direction;
        }
    }
    return winding != 0;
}
