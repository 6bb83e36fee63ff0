// Which part of the scene a picture shows, how large, and how far turned. Points with two
// coordinates lie in the camera's slice.
#pragma once

#include "core/picture.h"
#include "grid/grid.h"
#include "render/image.h"
#include "render/slice.h"
#include "scenario/scenario.h"
#include "sim/simulation.h"

// A place in a picture, in pixels from its top left corner: the first pixel's middle is (½, ½).
typedef struct {
    double x, y;
} Spot;

// See orbit.h.
typedef struct {
    double azimuth, elevation; // as in a View
    double target[AXES_3D];    // m: what it looks at, and turns about
    double distance;           // m: from there to the eye
    double focal_length;       // pixels
    Spot middle;               // where the target appears
} Orbit;

// The members up to `slice` are those of a picture of that slice, in every projection.
typedef struct {
    int width, height;      // pixels
    double center[AXES_2D]; // m: what lies in the middle of the picture
    double pixel;           // m: the side of a pixel
    double angle;           // the scene is turned anticlockwise by this
    Slice slice;
    Projection projection;
    Orbit orbit;              // in perspective
    Cutaway cutaway;          // in perspective
    double crossing[AXES_3D]; // m: where three slices meet
} Camera;

// Shows the whole slice upright, as large as the legend allows.
Camera camera_fit(const Grid *grid, Slice slice, int width, int height);
// The camera of an exported frame, counted from 0: the whole slice, turned by `rotate` and `spin`.
Camera camera_of_frame(const View *view, const Grid *grid, int64_t frame);

Spot camera_spot(const Camera *camera, const double point[AXES_2D]);
void camera_point(const Camera *camera, Spot spot, double point[AXES_2D]);
// Where a point of the scene appears: in perspective, or else seen along the slice's normal.
Spot camera_project(const Camera *camera, const double point[AXES_3D]);
// Moves the camera so that `point` appears at `spot`.
void camera_pin(Camera *camera, const double point[AXES_2D], Spot spot);
bool camera_equal(const Camera *a, const Camera *b);
// The upright box around the part of the domain that is in the picture.
Bounds camera_sight(const Camera *camera, const Grid *grid);

// Fills in what `to` would see of the values that `from` took, and NaN where that is unknown.
void camera_resample(const Camera *from, const float *values, const Camera *to, float *resampled);

// Coarsens and rotates the view's field into width x height values in SI units, NaN outside the
// domain. `coarsen = auto` takes blocks of about one pixel. A slice between two planes of sites
// is interpolated, or with `reduce = peak` shows the nearer. For perspective, see scenery.h.
Status camera_capture(const Camera *camera, const View *view, Simulation *simulation, float *values,
                      Report *report);
