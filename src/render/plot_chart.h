// Curves over two linear axes.
#pragma once

#include <stddef.h>

#include "render/plot_figure.h"

enum { MOST_CURVES = SERIES_COLORS };

// Ticks get an SI prefix where the unit takes one.
typedef struct {
    const char *label, *unit;
} ChartAxis;

typedef struct {
    const char *label; // for the legend, which a lone curve does without
    const double *values;
} Curve;

typedef struct {
    ChartAxis x_axis, y_axis;
    size_t count;    // of points; any number will do
    const double *x; // rising or falling
    Curve curves[MOST_CURVES];
    size_t curve_count;
    int first_color; // among the theme's series
} Chart;

void chart_draw(const Figure *figure, const Chart *chart);
