// Snap rounding. The unit square around each end and each crossing of some segments is a hot pixel,
// and each segment is bent through the middles of all hot pixels that it meets. The pieces then
// touch only at their ends.
#pragma once

#include "scenario/segments.h"

// Replaces the edges of closed loops by their merged pieces. False if memory or the budget ran out.
bool snap_round(Segments *segments, Budget *budget);
