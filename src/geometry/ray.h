// Casts a ray in any direction through a region, and lists the materials along it.
#pragma once

#include "geometry/region.h"

// A stretch of one material. Its ends are shares of the way along the ray.
typedef struct {
    double from, to;
    size_t material;
    double normal_squared[AXES_3D]; // of the face at `from`, along each axis
} RaySegment;

typedef LIST(RaySegment) RaySegments;

// It starts zeroed, but for its first two members.
typedef struct {
    const Geometry *geometry;
    const Region *region;
    RaySegments segments; // of the last cast, in order; neighbours differ in their material
    RaySegments next;
    Crossings crossings; // its `failed` serves the whole ray
} Ray;

// Both ends lie in the region's box.
void ray_cast(Ray *ray, const double from[AXES_3D], const double to[AXES_3D]);
void ray_cast_along(Ray *ray, const double from[AXES_3D], Axis axis, double distance);
// The first segment of the last cast that lies in a conductor, or NULL.
const RaySegment *ray_first_conductor(const Ray *ray);
// Whether no conductor lies between two points.
bool ray_is_clear(Ray *ray, const double from[AXES_3D], const double to[AXES_3D]);
// False if memory ran out in any cast.
bool ray_close(Ray *ray);

static inline bool ray_segment_is_conductor(const Ray *ray, const RaySegment *segment) {
    return ray->geometry->conductor[segment->material];
}
