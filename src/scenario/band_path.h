// The points of a band diagram's path, counted from 0.
#pragma once

#include "scenario/scenario.h"

// A band diagram's pulse reaches down to this share of its top. The tail still excites the lowest
// bands, which must be found to number the others.
static const double LOWEST_BAND_SHARE = 0.21;

static inline size_t band_path_points(const BandPath *path) {
    return (path->corner_count - 1) * path->leg_points + 1;
}

// In units of 2π / period.
static inline double band_path_k(const BandPath *path, size_t point, Axis axis) {
    const ZoneCorner *start = &path->corners[point / path->leg_points];
    const double share = (double)(point % path->leg_points) / (double)path->leg_points;
    return share > 0 ? start->k[axis] + share * (start[1].k[axis] - start->k[axis])
                     : start->k[axis];
}

// The length of a point's wave vector over 2π, in 1/m.
double band_path_wave_number(const Scenario *scenario, size_t point);
// From the path's start, in the same unit.
double band_path_distance(const Scenario *scenario, size_t point);
