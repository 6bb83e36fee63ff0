// A copy of a shape, or what is left of it after clipping. Lengths are in cells.
#pragma once

#include "model/outline.h"

typedef struct {
    double from[VOLUME_AXES], to[VOLUME_AXES];
} Bounds;

typedef struct {
    const Outline *store; // holds the vertices, which copies share
    size_t first, count;
    double offset[PLANE_AXES]; // added to every vertex
    Bounds bounds;             // with the offset
    size_t shape;
    bool has_face;
} Patch;

// Removes what lies past `at` on one side. Whatever the cut goes through is then drawn out in a
// straight line to `reach`, which equals `at` for a plain cut.
typedef struct {
    Axis axis;
    Side side;
    double at, reach;
} Cut;

static inline double bounds_extent(const Bounds *bounds, Axis axis) {
    return bounds->to[axis] - bounds->from[axis];
}

static inline double bounds_middle(const Bounds *bounds, Axis axis) {
    return (bounds->from[axis] + bounds->to[axis]) / 2;
}

// Vertex k, without the offset; k = count is the first again.
static inline Vertex patch_vertex(const Patch *patch, size_t k) {
    return patch->store->items[patch->first + (k < patch->count ? k : 0)];
}

// Sets bounds and has_face from the vertices.
void patch_measure(Patch *patch);
void patch_move(Patch *patch, Axis axis, double distance);
// New vertices go to `store`. The count is 0 if nothing is left. False if memory ran out.
bool patch_clip(Patch *patch, Cut cut, Outline *store);
double patch_area(const Patch *patch);
bool patch_contains(const Patch *patch, const double point[PLANE_AXES]);
