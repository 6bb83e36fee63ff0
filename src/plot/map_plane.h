// Places among a map's points, which need not be evenly spaced, and the planes of a 3-D map.
#pragma once

#include "analysis/result.h"

// The fractional index that lies a share of the way from the first position to the last.
double map_place(Numbers positions, double share);
// The index of the position nearest to the middle; of two, the later.
size_t map_middle(Numbers positions);
// How many points there would be if all lay as close as the closest two.
double map_densest_count(Numbers positions);

// Copies the middle plane across `normal` at each frequency, and returns the sum of its magnitudes.
double map_copy_plane(const FieldMap *map, size_t rows, Axis normal, double complex *values);
