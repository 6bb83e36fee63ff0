#include "scenario/band_path.h"

#include <math.h>

static double length_of_difference(const Scenario *scenario, size_t point, const double from[]) {
    double length = 0;
    for (Axis axis = AXIS_X; axis < domain_axes(&scenario->domain); axis++) {
        const double k = band_path_k(&scenario->band_path, point, axis) - from[axis];
        length = hypot(length, k / scenario->domain.size[axis]);
    }
    return length;
}

double band_path_wave_number(const Scenario *scenario, size_t point) {
    return length_of_difference(scenario, point, (const double[AXES_3D]){0});
}

double band_path_distance(const Scenario *scenario, size_t point) {
    const BandPath *path = &scenario->band_path;
    double distance = 0;
    for (size_t start = 0; start < point; start += path->leg_points) {
        const size_t end = start + path->leg_points < point ? start + path->leg_points : point;
        distance += length_of_difference(scenario, end, path->corners[start / path->leg_points].k);
    }
    return distance;
}
