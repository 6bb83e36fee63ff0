// The boundary of the region around which some closed loops wind.
#pragma once

#include "scenario/loops.h"
#include "scenario/segments.h"

// Replaces the loops' edges by that boundary, with the region on the left of each segment. False
// if memory or the budget ran out.
bool boundary_find(Segments *segments, Budget *budget);
// Joins a boundary into loops, and uses it up. Where loops touch, each keeps to its own part of the
// outside. False if memory ran out.
bool boundary_join(Segments *boundary, Loops *loops);
