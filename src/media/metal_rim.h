// Measures the conductors' surface that one magnetic site stands for, by rays across its face.
#pragma once

#include <complex.h>

#include "geometry/ray.h"

typedef struct {
    Site site;
    // Whether the metal in the next face of its plane counts for this one, and the reverse. Either
    // holds only for metal that the other face has a clear view of.
    bool adopts[AXES_3D][SIDE_COUNT], gives[AXES_3D][SIDE_COUNT];
} RimFace;

// Sums over the surface, each divided by the volume of the site's box.
typedef struct {
    double resistance; // Ω/m
    double inductance; // H/m
} RimImpedance;

// The ray's region must reach a cell past the site's box.
RimImpedance metal_rim_impedance(Ray *ray, const RimFace *face);
