// Pictures of a volume in perspective. A Scenery holds what stays the same from one to the next.
#pragma once

#include "render/camera.h"
#include "render/canvas.h"

typedef struct Scenery Scenery;

// It keeps nothing of the scenario or the grid. `colors` is NULL for pictures of the field, and
// else has one for each material.
Status scenery_create(const Scenario *scenario, const Grid *grid, const Color *colors,
                      Scenery **scenery, Report *report);
void scenery_free(Scenery *scenery);
// The most bytes that its pictures of the field take on the device, besides their pixels.
double scenery_memory(void);

// Reduces the view's field to voxels, and raises `range` to what they need. A range in the view
// replaces it.
Status scenery_reduce(Scenery *scenery, const View *view, Simulation *simulation, double *range,
                      Report *report);
// Does that, and then casts the rays on the simulation's device. An image with fewer pixels than
// the camera is a draft of the same picture.
Status scenery_capture(Scenery *scenery, const Camera *camera, const View *view,
                       Simulation *simulation, double *range, Image *image, Report *report);
// The picture with no field, on white.
Status scenery_draw(const Scenery *scenery, const Camera *camera, const Grid *grid, Image *image,
                    Report *report);
