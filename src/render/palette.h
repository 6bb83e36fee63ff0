// Turns values into colours. The maps are interpolated in OKLab, where equal steps look equal.
#pragma once

#include <stddef.h>

#include "render/canvas.h"
#include "scenario/scenario.h"

enum { PALETTE_LEVELS = 511, DECIBEL_SPAN = 60 };

typedef struct {
    Color colors[PALETTE_LEVELS + 1]; // from the foot of the colour bar to its top, then NaN's
    bool centered;                    // zero lies in the middle, and else at the foot
    double decibels_per_decade;       // 0 on a linear scale
    const Theme *theme;
} Palette;

// The map that `auto` stands for, or else the view's own.
Colormap palette_colormap(const View *view);
// Stands out against the colour of zero.
const Theme *palette_theme(const View *view);
bool palettes_equal(const View *a, const View *b);
void palette_build(const View *view, Palette *palette);
// A NaN takes the colour of the theme's paper.
void palette_apply(const Palette *palette, double range, const float *values, size_t count,
                   Color *colors);
