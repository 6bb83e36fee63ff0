// A section for drawing, of any solid that can be scanned.
#pragma once

#include "geometry/solid.h"

// As SolidKind's `section`: the rectangles that so many even strips of the bounds cut out.
bool strip_section(const Solid *solid, const Shape *shape, Axis normal, double position,
                   int64_t strips, FlatShapes *cuts);
