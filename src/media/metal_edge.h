// The loss at a conductor's sharp edges, where the current is singular and the grid misses much of
// it.
#pragma once

#include "geometry/ray.h"

// In cells: a surface this close to a face, or to one of its sides, lies on it.
static const double RIM_TOUCH = 1e-4;
// A face is a sliver if less than this share of it is open.
static const double RIM_SLIVER = 0.12;

// A point of the rim that a conductor leaves in a face.
typedef struct {
    const Material *metal;
    Axis normal;                  // the face's
    const double *normal_squared; // the surface's, along each axis
    SiteBox box;                  // the site's, but with `at` just inside the metal
    double open;                  // the share of the face that counts as open
} RimPoint;

// The areas that count, over that of a flat wall through the site's box.
typedef struct {
    double flat, singular;
} EdgeShare;

// The ray's region reaches a cell past the site's box.
EdgeShare metal_edge_share(Ray *ray, const RimPoint *point);
