// Projects lines into a picture in perspective, and sorts them into its tiles.
#pragma once

#include "core/perspective.h"
#include "render/camera.h"
#include "render/canvas.h"
#include "render/space_lines.h"

typedef struct {
    const Camera *camera;
    const Grid *grid;
    const Theme *theme;
    bool overlay; // without it, only wires are drawn
} StrokeStyle;

// Sets the strokes of a request that has its size and its materials. They go into the pool. False
// if memory ran out.
bool strokes_project(const SpaceLines *lines, const StrokeStyle *style, RayRequest *request,
                     Pool *pool);
