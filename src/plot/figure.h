// Where a plot is drawn, and what all kinds of plot have in common.
#pragma once

#include <stddef.h>

#include "render/canvas.h"

// Plots draw on whatever the box holds, and leave the canvas's state as it was.
typedef struct {
    cairo_t *canvas;
    Rect box;
    const Theme *theme;
    double font; // pixels; margins and lines scale with it
} Figure;

typedef enum { SWATCH_LINE, SWATCH_DASHES, SWATCH_AREA, SWATCH_DOT } Swatch;

// An entry of a legend.
typedef struct {
    const char *text;
    Color color;
    Swatch swatch;
} Caption;

// Whether there is room for the essentials only.
bool figure_is_small(const Figure *figure);
// A part of the figure, given in shares of its box.
Figure figure_part(const Figure *figure, Rect shares);

TextStyle figure_text(const Figure *figure, Align align);
// For ticks and legends.
TextStyle figure_small_text(const Figure *figure, Align align);
// Strokes the current path as a line of the grid.
void figure_stroke_rule(const Figure *figure, Color color);
// Sets the canvas up for a curve.
void figure_set_pen(const Figure *figure, Color color, bool dashed);

// Draws an entry from `x` on, with its middle at `y`.
void figure_draw_caption(const Figure *figure, double x, double y, const Caption *caption);
// Entries side by side, ending at `right`. They shrink to fit, and those that would still begin
// before `left` are left out.
void figure_draw_legend(const Figure *figure, double left, double right, double y,
                        const Caption *captions, size_t count);
