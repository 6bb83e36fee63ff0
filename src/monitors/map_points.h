// The points of a field monitor's maps: the corners of the cells, or with `spacing` every few of
// them, counted from the lowest.
#pragma once

#include "monitors/placement.h"

// The cells from one point to the next, near a position.
int64_t map_step(const Grid *grid, const Monitor *monitor, Axis axis, double position);

// Sets the info's `points` from its corners. Warns if they are not `spacing` apart, or too far
// apart to show the wave.
Status map_points_choose(const MonitorBuilder *builder, Pool *pool, Report *report);

// Writes the rising indices of the sites that the points need along an axis, of which there are up
// to two a point, and returns their number.
size_t map_site_indices(const Grid *grid, Numbers points, Slot slot, Axis axis, int32_t *indices);
