// Lays out a slice across each axis of a volume, all at one scale.
#pragma once

#include "render/camera.h"

typedef struct {
    // By their normals. Each has the size of the whole picture.
    Camera cameras[AXES_3D];
    Spot label_ends[AXES_3D]; // below each slice, for legend_draw_slice_at
    Rect area;                // around all of that
} ThreeViews;

// One slice is the view's. The others lie at its `slice_places`, or else in the domain's middle.
void slices_crossing(const View *view, const Grid *grid, double crossing[AXES_3D]);
ThreeViews three_views_of(const double crossing[AXES_3D], const Grid *grid, int width, int height);
