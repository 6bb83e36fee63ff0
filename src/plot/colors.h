// Values as colours in a plot, with their colour bar.
#pragma once

#include "plot/axes.h"
#include "render/palette.h"

// The room to the right of the axes that the bar needs, in units of the font's size.
#define BAR_MARGIN 3

typedef struct {
    double range; // at full colour
    double peak;
} Levels;

// The colours reach the peak, unless that stands far above the rest, as at a source.
// `near_fields` is as for range_estimate.
Levels levels_of(const float *values, size_t count, bool near_fields);

// The image has the area's size.
void paint_image(cairo_t *canvas, Image *image, Rect area);
// Its end is pointed if `peak` lies beyond the ruler.
void draw_color_bar(const Axes *axes, const Palette *palette, const Ruler *ruler, double peak);
