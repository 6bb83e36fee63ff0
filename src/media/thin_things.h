// Wires and sheets are too thin to be painted, so they change the painted coefficients instead.
#pragma once

#include "media/marks.h"
#include "media/shape_symmetry.h"

// `frequency` is the main one, in Hz. These two return false if memory ran out.
bool thin_things_apply(const MarkedArrays *arrays, double frequency);
// As shapes_find_asymmetry, for thin wires and resistive sheets as they lie on the grid.
bool thin_things_find_asymmetry(const Geometry *geometry, double frequency, Axis axis,
                                ShapeAsymmetry *found);
// The share of its excess inductance that the time step lets a staircase shed, or -1 if memory ran
// out.
double thin_things_corner_share(const Geometry *geometry, double frequency);
