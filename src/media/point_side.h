// Decides on which side of a face a source or a probe lies.
#pragma once

#include "media/point_weights.h"

// In cells: a point this close to a face lies on it.
static const double ON_FACE = 1e-5;

// Moves a point a little, to where the geometry puts it on the side that was meant, and returns the
// shape there. The interpolator's `near` region must hold the point's surroundings.
size_t point_side(Interpolator *interpolator, bool on_line, double at[AXES_3D]);
