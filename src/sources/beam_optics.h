// The closed forms of a paraxial Gaussian beam. Lengths are in any one unit, and k in its inverse.
#pragma once

#include <math.h>

#include "scenario/scenario.h"

// Distances from the axis, in radii of the beam: where its field is cut off, where it is 0.2% of
// the peak, and where it is 10%.
static const double BEAM_TAIL = 3.5, BEAM_RIM = 2.5, BEAM_CORE = 1.5;
// In cells: keeps a launch line or plane from passing through a site.
static const double BEAM_OFF_SITE = 1e-3;

static inline double rayleigh_range(double waist, double k) {
    return k * waist * waist / 2;
}

// The 1/e radius of the field, at a distance `focus` before the waist.
static inline double beam_radius(double waist, double k, double focus) {
    return waist * hypot(1, focus / rayleigh_range(waist, k));
}

// How much farther a pulse has to go there, at an offset from the axis. The paraxial parabola is
// widened to the sphere that holds far from the waist.
static inline double beam_group_path(double waist, double k, double focus, double offset) {
    const double z = focus, range = rayleigh_range(waist, k);
    const double share = z * z * (z * z - range * range) / pow(z * z + range * range, 2);
    return -copysign(hypot(z, offset) - fabs(z), z) * share;
}

// The angle from the axis at which the angular spectrum is cut off.
static inline double beam_widest_angle(double waist, double k) {
    return asin(fmin(2 * BEAM_TAIL / (k * waist), 1));
}

// By how much a beam's slant widens it along an axis of its launch plane.
static inline double beam_stretch(const Source *source, Axis axis) {
    return hypot(1,
                 source_direction(source, axis) / source_direction(source, source->direction.axis));
}
