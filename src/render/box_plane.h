// Fits one plane to the surface in a small box, from the places where it crosses the box's edges.
#pragma once

#include "geometry/ray.h"

// Creased stands for all that one plane fits badly: edges, thin walls, or a third material.
typedef enum { SURFACE_NONE, SURFACE_FLAT, SURFACE_CURVED, SURFACE_CREASED } SurfaceKind;

typedef struct {
    SurfaceKind surface;
    double point[AXES_3D], normal[AXES_3D]; // m, and of length 1
    size_t below, above;                    // materials; the same if there is no plane
} BoxPlane;

// In the box of the ray's region.
BoxPlane box_plane_fit(Ray *ray);
