// Draws a frame, for the window and for files alike: the field in colour, then the overlay.
#pragma once

#include "grid/grid.h"
#include "render/camera.h"
#include "render/image.h"
#include "scenario/scenario.h"

typedef struct {
    const View *view; // gives the field, colour map, scale and overlay
    Camera camera;
    const float *values; // from camera_capture
    double range;        // the value at full colour; 0 draws the field as zero
    double time;         // s
    bool draft;          // outlines drawn for another camera may be stretched into place
    const Image *volume; // in perspective, in place of the values: from scenery_capture, or NULL
} Frame;

// Keeps the colour table and the drawn outlines from one frame to the next. Threads may draw at
// the same time, each with a painter of its own.
typedef struct Painter Painter;

// The scenario must outlive the painter; the grid is copied.
Status painter_create(const Scenario *scenario, const Grid *grid, Painter **painter,
                      Report *report);
void painter_free(Painter *painter);
const Grid *painter_grid(const Painter *painter);

// The image has the camera's size.
Status painter_draw(Painter *painter, const Frame *frame, Image *image, Report *report);
