// In the static field of a line charge q, the potential is (q / 2πε) ln(1 / r). So ln(radius) falls
// by 2π times whatever the scaled cells add to the potential of a unit charge.
#include "media/wire_radius.h"

#include <math.h>

#include "core/constants.h"

enum { BISECTIONS = 40 };

static const double BARE_RADIUS = 0.140365; // exp(-γ) / 4
// Fitted to the static fields of periodic wires: how the edges around the scaled cells saturate;
// and how a staircase's excess length raises its bare radius, and the effect of scaling.
static const double RING_SATURATION = 0.345, STAIRCASE_POWER = 1.5, STAIRCASE_GAIN = 0.15;

// Of the energy in the four cells around a wire along an axis, the part that is not in the edges
// which leave the wire in parallel, over the part that is. `ratio` is that of the cells' sides.
static double ring_share(double ratio) {
    const double u = atan(ratio) / (PI * ratio), v = ratio * atan(1 / ratio) / PI, corner = 1 / PI;
    const double energy = 2 * (ratio * (u * u + (corner - v) * (corner - v)) +
                               (v * v + (corner - u) * (corner - u)) / ratio);
    return energy * 2 * (ratio + 1 / ratio) - 1;
}

// ln(radius) = bare - slope (z - 1 + ring (1 - 1/z) / (1 + saturation (1/z - 1)))
typedef struct {
    double bare, slope, ring;
} RadiusLaw;

static RadiusLaw law_of(const double way[AXES_3D], const double cell[AXES_3D]) {
    const double volume = cell[AXIS_X] * cell[AXIS_Y] * cell[AXIS_Z];
    double nodes = 0, length = 0, conductance = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        nodes += fabs(way[axis]) / cell[axis];
        length += fabs(way[axis]);
    }
    RadiusLaw law = {.bare = STAIRCASE_POWER * log(length)};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double p = cell[next_axis(axis)], q = cell[next_axis(next_axis(axis))];
        law.bare += way[axis] * way[axis] * log(BARE_RADIUS * hypot(p, q));
        law.ring += way[axis] * way[axis] * ring_share(p / q);
        conductance +=
            2 * volume / (cell[axis] * cell[axis]) * (nodes - fabs(way[axis]) / cell[axis]);
    }
    law.slope = 2 * PI / conductance * (1 + STAIRCASE_GAIN * (length - 1));
    return law;
}

static double log_radius(RadiusLaw law, double z) {
    return law.bare -
           law.slope * (z - 1 + law.ring * (1 - 1 / z) / (1 + RING_SATURATION * (1 / z - 1)));
}

double wire_radius_at(double impedance, const double way[AXES_3D], const double cell[AXES_3D]) {
    return exp(log_radius(law_of(way, cell), impedance));
}

double wire_impedance_for(double radius, const double way[AXES_3D], const double cell[AXES_3D]) {
    const RadiusLaw law = law_of(way, cell);
    const double wanted = log(radius);
    double low = LEAST_WIRE_IMPEDANCE, high = 1 + fabs(law.bare - wanted) / law.slope;
    for (int k = 0; k < BISECTIONS; k++) {
        const double middle = (low + high) / 2;
        *(log_radius(law, middle) > wanted ? &low : &high) = middle;
    }
    return low;
}
