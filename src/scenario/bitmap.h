// Reads a PNG of any colour type and depth as the share of each pixel that is dark and opaque.
#pragma once

#include "scenario/mistakes.h"
#include "scenario/scenario.h"

// The pool owns the fill. The bitmap stays as it was on failure.
bool bitmap_load(const char *path, double most_pixels, Pool *pool, Bitmap *bitmap,
                 Complaint *complaint);
