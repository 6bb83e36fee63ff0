// A scene as one camera sees it, and the things in it that are drawn over the field. Shapes are cut
// by the slice. Sources and monitors are projected onto it, and faint unless they meet it.
#pragma once

#include "render/camera.h"
#include "render/canvas.h"

typedef struct {
    cairo_t *canvas;
    const Scenario *scenario;
    const Grid *grid;
    const Camera *camera;
    const Theme *theme;
    double unit; // pixels: the size of lines and text
} Drawing;

typedef struct {
    Color color;
    double opacity;
} Tint;

// Makes the path of an axis-parallel box, given in metres.
void trace_box(const Drawing *drawing, const double from[AXES_3D], const double to[AXES_3D]);
// Makes the path of an arrow, 20 units long, at an angle within the slice.
void trace_arrow(const Drawing *drawing, Spot start, double angle);

// Paints the background and the shapes in one tint for each material, with outlines, in place of
// what the canvas held. Touching shapes of one material share an outline. False if memory ran out.
bool draw_shapes(const Drawing *drawing, const Tint *tints);
void draw_wires(const Drawing *drawing);
// Outlines every copy of one shape. False if memory ran out.
bool draw_highlight(const Drawing *drawing, const Shape *shape);

void draw_sides(const Drawing *drawing);
// The grid's lines, if all cells in sight are large.
void draw_large_cells(const Drawing *drawing);
// The grid's lines where they can be told apart, and elsewhere along a graded axis a shade.
void draw_grid_lines(const Drawing *drawing);
// Those that cross the slice. They pass through the domain's middle.
void draw_mirror_planes(const Drawing *drawing);
void draw_sources(const Drawing *drawing, bool named);
void draw_monitors(const Drawing *drawing);
// A cross with a name.
void draw_probe(const Drawing *drawing, const double point[AXES_3D], Color color, const char *name);

// In perspective.
void draw_axes(const Drawing *drawing);
void draw_names(const Drawing *drawing, bool of_sources);
