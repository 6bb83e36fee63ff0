// A rectangle with a ruler along its bottom and one along its left side.
#pragma once

#include "plot/figure.h"
#include "plot/ruler.h"
#include "render/camera.h"

// How many font sizes a tick needs along each axis.
#define X_TICK_ROOM 4.5
#define Y_TICK_ROOM 1.9

typedef struct {
    const Figure *figure;
    Rect area;
    Ruler x, y;
} Axes;

// The figure less the margins for a legend and for the rulers' numbers and titles.
Rect axes_area(const Figure *figure, bool has_x_labels);
// Places far outside the area are pulled in, to keep them within cairo's range.
Spot axes_spot(const Axes *axes, double x, double y);
// The same, as the `place` of a Track.
Spot axes_place(const void *axes, double x, double y);
// The middle of the line above the area.
double axes_heading_y(const Axes *axes);

void axes_draw_grid(const Axes *axes);
// The border, the ticks and their numbers.
void axes_draw_frame(const Axes *axes, bool has_x_labels);
// Beside the numbers, reading upwards.
void axes_draw_y_title(const Axes *axes);
