// A copy of a shape, or what is left of it after clipping. Lengths are in cells. It is its outline,
// extruded between its bounds along z, which are infinite in a plane; or else a sphere.
#pragma once

#include "geometry/outline.h"
#include "grid/grid.h"

typedef struct {
    double from[AXES_3D], to[AXES_3D];
} Bounds;

typedef struct {
    const Outline *store; // holds the vertices, which copies share
    size_t first, count;
    double offset[AXES_3D]; // added to every vertex; a sphere's centre
    Bounds bounds;          // with the offset
    double radius;          // 0 unless it is a sphere, whose outline is its equator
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

static inline double bounds_volume(const Bounds *bounds) {
    return bounds_extent(bounds, AXIS_X) * bounds_extent(bounds, AXIS_Y) *
           bounds_extent(bounds, AXIS_Z);
}

static inline bool bounds_overlap(const Bounds *a, const Bounds *b) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (a->to[axis] <= b->from[axis] || a->from[axis] >= b->to[axis]) {
            return false;
        }
    }
    return true;
}

static inline bool patch_is_sphere(const Patch *patch) {
    return patch->radius > 0;
}

// Whether it reaches from one height to another.
static inline bool patch_spans(const Patch *patch, double bottom, double top) {
    return patch->bounds.from[AXIS_Z] <= bottom && patch->bounds.to[AXIS_Z] >= top;
}

// Vertex k, without the offset; k = count is the first again.
static inline Vertex patch_vertex(const Patch *patch, size_t k) {
    return patch->store->items[patch->first + (k < patch->count ? k : 0)];
}

// Sets has_face, and the bounds along x and y, from the vertices.
void patch_measure(Patch *patch);
void patch_move(Patch *patch, Axis axis, double distance);
// New vertices go to `store`. The count is 0 if nothing is left. False if memory ran out.
bool patch_clip(Patch *patch, Cut cut, Outline *store);
// The upright box around a shape's first copy, in metres, to within `tolerance`. False if memory
// ran out.
bool shape_bounds(const Shape *shape, double tolerance, Bounds *bounds);
// These two look at the outline alone.
double patch_area(const Patch *patch);
bool patch_contains(const Patch *patch, const double point[AXES_2D]);
