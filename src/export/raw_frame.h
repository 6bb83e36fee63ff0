// A frame before it is coloured.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "render/image.h"
#include "scenario/scenario.h"

// A value is a bfloat16, the upper half of a float. That keeps NaN and the whole range of a dB
// scale, and is exact to one part in 256: half a colour level at most. A frame in perspective
// holds its finished colours instead, and the range that they were made with.
typedef struct {
    double time;  // s
    double range; // as range_estimate gives it
    uint16_t values[];
} RawFrame;

size_t raw_frame_pixels(const View *view);
size_t raw_frame_bytes(const View *view);
void raw_frame_fill(RawFrame *raw, const Scenario *scenario, const float *values, double time);
void raw_frame_widen(const RawFrame *raw, const View *view, float *values);
// The colours of a frame in perspective.
Image raw_frame_image(RawFrame *raw, const View *view);
