// Where a plot is drawn, and in what style.
#pragma once

#include "render/canvas.h"

// Plots draw on whatever the box holds, and leave the canvas's state as it was.
typedef struct {
    cairo_t *canvas;
    Rect box;
    const Theme *theme;
    double font; // pixels; margins and lines scale with it
} Figure;
