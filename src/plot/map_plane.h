// Places among a map's points, which need not be evenly spaced, and the planes of a 3-D map.
#pragma once

#include "analysis/result.h"

// The fractional index that lies a share of the way from the first position to the last.
double map_place(Numbers positions, double share);
// The index of the position nearest to the middle; of two, the later.
size_t map_middle(Numbers positions);
// How many points there would be if all lay as close as the closest two.
double map_densest_count(Numbers positions);

// Where one plane lies among a map's values: its point (i, j) at the result's row r is
// first + i x + j y + r row.
typedef struct {
    size_t first, x, y, row;
} MapPlane;

// The middle plane across `normal`. In 2-D, that across z is the whole map.
MapPlane map_middle_plane(const FieldMap *map, Axis normal);
// The sum of the magnitudes in it, at all of the result's frequencies.
double map_plane_strength(const Result *result, const FieldMap *map, Axis normal);
