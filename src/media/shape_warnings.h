// Warns of shapes that the grid does not show as they were given.
#pragma once

#include "media/paint.h"

// Returns whether a curved metal has far too few cells for any result to hold.
bool shape_warnings(const Geometry *geometry, double main_frequency, const ShapeFindings *findings,
                    Report *report);
