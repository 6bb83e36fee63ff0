// The points of a field monitor's maps: the corners of the cells, or with `spacing` every few of
// them, counted from the lowest. On a graded grid, points with a `spacing` lie just that far apart.
#pragma once

#include "monitors/placement.h"

static inline bool map_is_resampled(const Grid *grid, const Monitor *monitor) {
    return monitor->spacing > 0 && grid_is_graded(grid);
}

// About how many values a map keeps along an axis, of sites or of points, and no fewer. It spans so
// many cells, and this length.
double map_extent_estimate(const Grid *grid, const Monitor *monitor, Axis axis, double cells,
                           double length);

// Sets the info's `points` from its corners. Warns if they are not `spacing` apart, or too far
// apart to show the wave.
Status map_points_choose(const MonitorBuilder *builder, Pool *pool, Report *report);

// Writes the rising indices of the sites that the points need along an axis, of which there are up
// to two a point, and returns their number.
size_t map_site_indices(const Grid *grid, Numbers points, Slot slot, Axis axis, int32_t *indices);
