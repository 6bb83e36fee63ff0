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
} Stage;

typedef struct {
    Color color;
    double opacity;
} Tint;

// Makes the path of an axis-parallel box, given in metres.
void stage_trace_box(const Stage *stage, const double from[AXES_3D], const double to[AXES_3D]);
// Makes the path of an arrow, 20 units long, at an angle within the slice.
void stage_trace_arrow(const Stage *stage, Spot start, double angle);

// Paints the background and the shapes in one tint for each material, with outlines, in place of
// what the canvas held. Touching shapes of one material share an outline. False if memory ran out.
bool stage_draw_shapes(const Stage *stage, const Tint *tints);
// Outlines every copy of one shape. False if memory ran out.
bool stage_highlight_shape(const Stage *stage, const Shape *shape);

// The domain's sides, and the cells once they are large.
void stage_draw_domain(const Stage *stage);
void stage_draw_sources(const Stage *stage, bool named);
void stage_draw_monitors(const Stage *stage);
// A cross with a name.
void stage_draw_probe(const Stage *stage, const double point[AXES_3D], Color color,
                      const char *name);
