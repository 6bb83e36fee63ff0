// How a frame is divided between the field and the legend around it.
#pragma once

#include <math.h>
#include <stdbool.h>

#include "render/image.h"

// The legend's margins, in units.
enum { MARGIN_LEFT = 20, MARGIN_RIGHT = 116, MARGIN_TOP = 42, MARGIN_BOTTOM = 40 };

// The size of text and lines, in pixels: 1 in a frame of 1280 x 720.
static inline double layout_unit(int width, int height) {
    const double natural = fmin(width / 900.0, height / 720.0);
    const double legible = fmin(0.75, fmin(width / 420.0, height / 260.0));
    return fmax(natural, legible);
}

// Where the whole domain is shown.
static inline Rect layout_field(int width, int height, bool overlay) {
    const double unit = overlay ? layout_unit(width, height) : 0;
    return (Rect){MARGIN_LEFT * unit, MARGIN_TOP * unit,
                  width - (MARGIN_LEFT + MARGIN_RIGHT) * unit,
                  height - (MARGIN_TOP + MARGIN_BOTTOM) * unit};
}
