#include "viewer/navigator.h"

#include <math.h>

static const double FEWEST_CELLS_IN_SIGHT = 6, FARTHEST_ZOOM_OUT = 4;

void navigator_update(Navigator *navigator, const View *view, const Grid *grid) {
    const Camera whole = camera_of_frame(view, grid, navigator->spins);
    if (navigator->roaming) {
        navigator->camera.width = whole.width;
        navigator->camera.height = whole.height;
        navigator->camera.angle = whole.angle;
    } else {
        navigator->camera = whole;
    }
}

int64_t navigator_coarsen(const Navigator *navigator, const View *view, const Grid *grid) {
    const double zoom =
        camera_of_frame(view, grid, navigator->spins).pixel / navigator->camera.pixel;
    return view->coarsen ? index_max(llround((double)view->coarsen / fmax(zoom, 1)), 1) : 0;
}

void navigator_zoom(Navigator *navigator, const View *view, const Grid *grid, Spot spot,
                    double factor) {
    Camera *camera = &navigator->camera;
    const double whole = camera_of_frame(view, grid, navigator->spins).pixel;
    const double finest = fmin(FEWEST_CELLS_IN_SIGHT * grid->cell / camera->height, whole);
    double point[AXIS_COUNT];
    camera_point(camera, spot, point);
    camera->pixel = fmin(fmax(camera->pixel / factor, finest), FARTHEST_ZOOM_OUT * whole);
    navigator_pan(navigator, grid, point, spot);
}

void navigator_pan(Navigator *navigator, const Grid *grid, const double point[AXIS_COUNT],
                   Spot spot) {
    Camera *camera = &navigator->camera;
    const double slack = 0.45 * fmin(camera->width, camera->height) * camera->pixel;
    camera_pin(camera, point, spot);
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        camera->center[axis] =
            fmin(fmax(camera->center[axis], grid->from[axis] - slack), grid->to[axis] + slack);
    }
    navigator->roaming = true;
}
