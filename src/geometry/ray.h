// Follows a straight line in any direction through a stack, and lists the materials along it.
#pragma once

#include "geometry/stack.h"

// A stretch of one material. Its ends are shares of the way along the line.
typedef struct {
    double from, to;
    size_t material;
    double normal_squared[AXES_3D]; // of the face at `from`, along each axis
} RaySegment;

typedef LIST(RaySegment) RaySegments;

// It starts zeroed, but for its first two members. `failed` stays set once memory has run out.
typedef struct {
    const Scenery *scenery;
    const Stack *stack;
    RaySegments segments; // of the last cast, in order; neighbours differ in their material
    RaySegments next, faces;
    bool failed;
} Ray;

// Both ends lie in the stack's box.
void ray_cast(Ray *ray, const double from[AXES_3D], const double to[AXES_3D]);
void ray_cast_along(Ray *ray, const double from[AXES_3D], Axis axis, double distance);
// The first segment of the last cast that lies in a conductor, or NULL.
const RaySegment *ray_first_conductor(const Ray *ray);
// Whether no conductor lies between two points.
bool ray_is_clear(Ray *ray, const double from[AXES_3D], const double to[AXES_3D]);
void ray_free(Ray *ray);

static inline bool ray_segment_is_conductor(const Ray *ray, const RaySegment *segment) {
    return ray->scenery->conductor[segment->material];
}

// The point at a share of the way.
static inline void point_between(const double from[AXES_3D], const double to[AXES_3D], double share,
                                 double point[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        point[axis] = from[axis] + share * (to[axis] - from[axis]);
    }
}
