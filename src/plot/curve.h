// One curve with its error band, in any system of coordinates.
#pragma once

#include "plot/figure.h"
#include "render/camera.h"

typedef struct {
    const char *label; // for the legend
    const double *values;
    const double *extrapolated, *error; // both NULL, or the middle and half the width of a band
    bool dashed;
} Curve;

// Where a curve's points go.
typedef struct {
    const Figure *figure;
    Spot (*place)(const void *axes, double x, double y);
    const void *axes;
    const double *x;
    size_t count;
    double largest_jump; // the line breaks at a larger one, as where a phase wraps; 0: never
    bool is_closed;
} Track;

// Whether any of these errors is finite. They may be NULL.
bool curve_has_band(const double *errors, size_t count);
// The legend's entry for bands.
Caption curve_band_caption(const Figure *figure);

// Of many points to a pixel, it draws the lowest and the highest, so that no peak is lost.
void curve_draw_line(const Track *track, const Curve *curve, Color color);
void curve_draw_band(const Track *track, const Curve *curve, Color color);
// A dot on each point, over an error bar if the curve has a band.
void curve_draw_dots(const Track *track, const Curve *curve, Color color);
