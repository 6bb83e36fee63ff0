// Curves over two linear axes.
#pragma once

#include <stddef.h>

#include "plot/axes.h"
#include "plot/curve.h"

enum { MOST_CURVES = SERIES_COLORS };

// Ticks get an SI prefix where the unit takes one.
typedef struct {
    const char *label, *unit;
    const Interval *covers; // what the axis shows whatever the data, or NULL
} ChartAxis;

typedef enum { CHART_LINES, CHART_PHASES, CHART_STEMS, CHART_DOTS } ChartStyle;

// Whatever follows `curve_count` may be left zero.
typedef struct {
    ChartAxis x_axis, y_axis;
    size_t count;    // of points; any number will do
    const double *x; // rising or falling
    Curve curves[MOST_CURVES];
    size_t curve_count;

    int first_color; // among the theme's series
    ChartStyle style;
    const double *reliable; // points with 0 here are shaded, and do not set the y axis
    bool shares_x_axis;     // with a chart below it, which has the numbers
} Chart;

// Returns the axes, for a caller that adds to the picture. They refer to the figure.
Axes chart_draw(const Figure *figure, const Chart *chart);
