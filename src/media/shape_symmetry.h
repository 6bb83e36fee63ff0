// Tests whether the materials are the same on both sides of the domain's middle, without painting.
#pragma once

#include "geometry/geometry.h"

typedef struct {
    size_t shape;          // one whose mirror image is missing, or NO_SHAPE if there is none
    double point[AXES_3D]; // m: where that shape is
} ShapeAsymmetry;

// False if memory ran out.
bool shapes_find_asymmetry(const Geometry *geometry, Axis axis, ShapeAsymmetry *found);
