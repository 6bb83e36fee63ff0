#include "viewer/navigator.h"

#include <math.h>

#include "core/constants.h"
#include "render/orbit.h"

static const double FEWEST_CELLS_IN_SIGHT = 6, FARTHEST_ZOOM_OUT = 4;
static const double LARGEST_ZOOMED_BLOCK = 32; // pixels
// The angle by which a drag over the picture's height turns a volume.
static const double ORBIT_ANGLE = PI;

// The view's `rotate`, which keys change, turns a volume about z.
static void update_orbit(Navigator *navigator, const View *view, Camera whole) {
    const Camera *old = &navigator->camera;
    Orbit *orbit = &whole.orbit;
    if (navigator->zoomed) {
        memcpy(orbit->target, old->orbit.target, sizeof orbit->target);
        orbit->focal_length *= navigator->magnification;
    } else {
        navigator->turn = navigator->tilt = 0;
        navigator->magnification = 1;
    }
    navigator->tilt =
        fmin(fmax(navigator->tilt, -PI / 2 - view->elevation), PI / 2 - view->elevation);
    orbit->azimuth += navigator->turn - view->rotate;
    orbit->elevation += navigator->tilt;
    navigator->camera = whole;
}

void navigator_orbit(Navigator *navigator, Spot shift) {
    navigator->turn -= ORBIT_ANGLE * shift.x / navigator->camera.height;
    navigator->tilt += ORBIT_ANGLE * shift.y / navigator->camera.height;
    navigator->zoomed = true;
}

void navigator_shift(Navigator *navigator, const Grid *grid, Spot shift) {
    orbit_pan(&navigator->camera.orbit, grid, shift);
    navigator->zoomed = true;
}

static void zoom_orbit(Navigator *navigator, const View *view, const Grid *grid, Spot spot,
                       double factor) {
    Orbit *orbit = &navigator->camera.orbit;
    const double closest = navigator->camera.height * orbit->distance /
                           (FEWEST_CELLS_IN_SIGHT * grid_smallest_cell(grid));
    const double widest = 1 / (FARTHEST_ZOOM_OUT * view->zoom * navigator->magnification);
    const double allowed = fmax(fmin(factor, fmax(closest / orbit->focal_length, 1)), widest);
    navigator->magnification *= allowed;
    orbit->focal_length *= allowed;
    navigator_shift(navigator, grid,
                    (Spot){(1 - allowed) * (spot.x - orbit->middle.x),
                           (1 - allowed) * (spot.y - orbit->middle.y)});
}

void navigator_update(Navigator *navigator, const View *view, const Grid *grid) {
    const Camera whole = camera_of_frame(view, grid, navigator->spins);
    navigator->zoomed &= whole.projection == navigator->camera.projection &&
                         whole.projection != PROJECTION_THREE_SLICES;
    if (whole.projection == PROJECTION_PERSPECTIVE) {
        update_orbit(navigator, view, whole);
        return;
    }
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
    if (camera->projection == PROJECTION_PERSPECTIVE) {
        zoom_orbit(navigator, view, grid, spot, factor);
        return;
    }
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
