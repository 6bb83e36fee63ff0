// A shape of a scenario, in metres and radians.
#pragma once

#include <stdint.h>

#include "core/lattice.h"
#include "scenario/section.h"

typedef enum {
    SHAPE_RECTANGLE,
    SHAPE_ELLIPSE,
    SHAPE_RING,
    SHAPE_POLYGON,
    SHAPE_IMAGE,
    SHAPE_SPHERE
} ShapeKind;

// How much of each pixel is material, from 0 to 255, row by row from the top.
typedef struct {
    const uint8_t *fill;
    int64_t width, height;
    double tint; // of a coloured image: the mean fill, up to 1, of its areas that are partly filled
} Bitmap;

// A shape is laid out about the origin, turned by `angle` around z, then moved to `center`. In 3-D
// every shape reaches size[AXIS_Z] / 2 above and below its centre; all but the sphere are extruded.
typedef struct {
    Section section;
    ShapeKind kind; // a circle is an ellipse
    size_t material;
    double center[AXES_3D], angle;
    int64_t repeat[AXES_3D]; // at least 1, also along z in 2-D
    double pitch[AXES_3D];
    double size[AXES_3D];              // whole lengths; a ring and a polygon have only that along z
    double inner_radius, outer_radius; // ring
    double arc[2];                     // ring: arc[0] < arc[1] <= arc[0] + 2π
    Numbers points;                    // polygon: x, y, x, y, ...
    Bitmap bitmap;                     // image
} Shape;

// Stands for the background, or for no shape, where a shape's index is expected.
#define NO_SHAPE SIZE_MAX
