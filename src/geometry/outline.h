// The flat shapes: rectangle, ellipse, ring, polygon and layout. Any other counts as the rectangle
// of its size.
#pragma once

#include "geometry/solid.h"

// The shape's first copy as a polygon, whose vertices it appends to `store`. Curves keep their area
// and stray by at most `tolerance`. False if memory ran out.
bool outline_of_shape(const Shape *shape, double tolerance, Vertices *store, Polygon *outline);

// These are as in SolidKind.
ShapeTraits outline_traits(const Shape *shape, const double cell[AXES_3D]);
void outline_widen(Shape *shape, const double cell[AXES_3D]);
bool outline_curve(const Shape *shape, int k, double x, double y, SurfaceOffset *offset);
