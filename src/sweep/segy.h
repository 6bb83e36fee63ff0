// A swept probe as a SEG-Y file of revision 1, one trace a run.
#pragma once

#include "sweep/overview.h"

// The format counts time in whole microseconds. As is the custom for radar, this file counts in
// picoseconds, or in another unit where those will not do; its text header names the unit.
Status segy_save(const char *path, const SweepOverview *overview, size_t result, Report *report);
