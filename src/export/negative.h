// A frame before it is coloured.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "scenario/scenario.h"

// A value is the upper half of a float, which keeps NaN and the whole range of a dB scale, and is
// exact to one part in 256: half a colour level at most.
typedef struct {
    double time;  // s
    double range; // as range_estimate gives it
    uint16_t values[];
} Negative;

size_t negative_pixels(const View *view);
size_t negative_bytes(const View *view);
void negative_fill(Negative *negative, const Scenario *scenario, const float *values, double time);
void negative_widen(const Negative *negative, const View *view, float *values);
