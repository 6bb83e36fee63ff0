#include "viewer/navigator.h"

#include <math.h>

static const double FEWEST_CELLS_IN_SIGHT = 6, FARTHEST_ZOOM_OUT = 4;
static const double LARGEST_ZOOMED_BLOCK = 32; // pixels

void navigator_update(Navigator *navigator, const View *view, const Grid *grid) {
    const Camera whole = camera_of_frame(view, grid, navigator->spins);
    navigator->zoomed &= whole.slice.normal == navigator->camera.slice.normal;
    if (navigator->zoomed) {
        navigator->camera.slice = whole.slice;
        navigator->camera.width = whole.width;
        navigator->camera.height = whole.height;
        navigator->camera.angle = whole.angle;
    } else {
        navigator->camera = whole;
    }
}

int64_t navigator_coarsen(const Navigator *navigator, const View *view, const Grid *grid) {
    const double pixel = navigator->camera.pixel;
    const double zoom = camera_of_frame(view, grid, navigator->spins).pixel / pixel;
    if (view->coarsen == 0 || zoom <= 1) {
        return view->coarsen;
    }
    double cell = 0;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const Axis along = slice_axis(navigator->camera.slice.normal, axis);
        cell = fmax(cell, grid_cell_at(grid, along, navigator->camera.center[axis]));
    }
    const double largest = LARGEST_ZOOMED_BLOCK * pixel / cell;
    return index_max(llround(fmin((double)view->coarsen / zoom, largest)), 1);
}

void navigator_zoom(Navigator *navigator, const View *view, const Grid *grid, Spot spot,
                    double factor) {
    Camera *camera = &navigator->camera;
    const double whole = camera_of_frame(view, grid, navigator->spins).pixel;
    const double finest = fmin(
        FEWEST_CELLS_IN_SIGHT * slice_smallest_cell(camera->slice, grid) / camera->height, whole);
    double point[AXES_2D];
    camera_point(camera, spot, point);
    camera->pixel = fmin(fmax(camera->pixel / factor, finest), FARTHEST_ZOOM_OUT * whole);
    navigator_pan(navigator, grid, point, spot);
}

void navigator_pan(Navigator *navigator, const Grid *grid, const double point[AXES_2D], Spot spot) {
    Camera *camera = &navigator->camera;
    const double slack = 0.45 * fmin(camera->width, camera->height) * camera->pixel;
    const SlicePoint from = slice_flatten(camera->slice, grid->from),
                     to = slice_flatten(camera->slice, grid->to);
    camera_pin(camera, point, spot);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        camera->center[axis] =
            fmin(fmax(camera->center[axis], from.at[axis] - slack), to.at[axis] + slack);
    }
    navigator->zoomed = true;
}
