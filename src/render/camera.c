#include "render/camera.h"

#include <math.h>

#include "render/layout.h"

static Camera aimed(const Grid *grid, int width, int height, Rect area, double angle,
                    const double extent[PLANE_AXES]) {
    const double pixel = fmax(extent[AXIS_X] / area.width, extent[AXIS_Y] / area.height);
    Camera camera = {.width = width, .height = height, .pixel = pixel, .angle = angle};
    double middle[PLANE_AXES];
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        middle[axis] = (grid->from[axis] + grid->to[axis]) / 2;
    }
    camera_pin(&camera, middle, (Spot){area.x + area.width / 2, area.y + area.height / 2});
    return camera;
}

Camera camera_fit(const Grid *grid, int width, int height, Rect area, double angle) {
    const double x = grid->to[AXIS_X] - grid->from[AXIS_X];
    const double y = grid->to[AXIS_Y] - grid->from[AXIS_Y];
    const double cosine = fabs(cos(angle)), sine = fabs(sin(angle));
    const double extent[] = {cosine * x + sine * y, sine * x + cosine * y};
    return aimed(grid, width, height, area, angle, extent);
}

Camera camera_of_frame(const View *view, const Grid *grid, int64_t frame) {
    const int width = (int)view->size[AXIS_X], height = (int)view->size[AXIS_Y];
    const Rect area = layout_field(width, height, view->overlay);
    if (view->spin == 0) {
        return camera_fit(grid, width, height, area, view->rotate);
    }
    // A spinning domain keeps one size, at which it fits at every angle.
    const double diagonal =
        hypot(grid->to[AXIS_X] - grid->from[AXIS_X], grid->to[AXIS_Y] - grid->from[AXIS_Y]);
    return aimed(grid, width, height, area, view->rotate + (double)frame * view->spin,
                 (const double[]){diagonal, diagonal});
}

Spot camera_spot(const Camera *camera, const double point[PLANE_AXES]) {
    const double x = (point[AXIS_X] - camera->center[AXIS_X]) / camera->pixel;
    const double y = (point[AXIS_Y] - camera->center[AXIS_Y]) / camera->pixel;
    const double cosine = cos(camera->angle), sine = sin(camera->angle);
    return (Spot){camera->width / 2.0 + cosine * x - sine * y,
                  camera->height / 2.0 - sine * x - cosine * y};
}

void camera_point(const Camera *camera, Spot spot, double point[PLANE_AXES]) {
    const double right = (spot.x - camera->width / 2.0) * camera->pixel;
    const double up = (camera->height / 2.0 - spot.y) * camera->pixel;
    const double cosine = cos(camera->angle), sine = sin(camera->angle);
    point[AXIS_X] = camera->center[AXIS_X] + cosine * right + sine * up;
    point[AXIS_Y] = camera->center[AXIS_Y] - sine * right + cosine * up;
}

void camera_pin(Camera *camera, const double point[PLANE_AXES], Spot spot) {
    double there[PLANE_AXES];
    camera_point(camera, spot, there);
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        camera->center[axis] += point[axis] - there[axis];
    }
}

bool camera_equal(const Camera *a, const Camera *b) {
    return a->width == b->width && a->height == b->height && a->pixel == b->pixel &&
           a->angle == b->angle && a->center[AXIS_X] == b->center[AXIS_X] &&
           a->center[AXIS_Y] == b->center[AXIS_Y];
}

static Spot same_place(const Camera *from, Spot spot, const Camera *to) {
    double point[PLANE_AXES];
    camera_point(from, spot, point);
    return camera_spot(to, point);
}

void camera_resample(const Camera *from, const float *values, const Camera *to, float *resampled) {
    const double width = from->width, height = from->height;
    for (int row = 0; row < to->height; row++) {
        Spot spot = same_place(to, (Spot){0.5, row + 0.5}, from);
        const Spot next = same_place(to, (Spot){1.5, row + 0.5}, from);
        const Spot step = {next.x - spot.x, next.y - spot.y};
        for (int column = 0; column < to->width; column++) {
            const bool seen = spot.x >= 0 && spot.x < width && spot.y >= 0 && spot.y < height;
            *resampled++ = seen ? values[(int64_t)spot.y * from->width + (int64_t)spot.x] : NAN;
            spot = (Spot){spot.x + step.x, spot.y + step.y};
        }
    }
}

static void place_pixels(const Camera *camera, const Grid *grid, PictureRequest *request) {
    const double cells = camera->pixel / grid->cell;
    const double cosine = cells * cos(camera->angle), sine = cells * sin(camera->angle);
    const double across[] = {cosine, -sine}, down[] = {-sine, -cosine};
    double corner[PLANE_AXES];
    camera_point(camera, (Spot){0.5, 0.5}, corner);
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        request->corner[axis] = grid_index(grid, request->slot, axis, corner[axis]);
        request->across[axis] = across[axis];
        request->down[axis] = down[axis];
        request->clip_from[axis] = grid_index(grid, request->slot, axis, grid->from[axis]);
        request->clip_to[axis] = grid_index(grid, request->slot, axis, grid->to[axis]);
    }
}

// Only the blocks in sight are reduced. They keep their places as the camera moves.
static void choose_region(const Grid *grid, PictureRequest *request) {
    const Box domain = grid_domain_box(grid, request->slot);
    const double block = (double)request->block;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const double across = request->across[axis] * request->width;
        const double down = request->down[axis] * request->height;
        const double corner = request->corner[axis] - (double)domain.from[axis];
        const double low = floor((corner + fmin(across, 0) + fmin(down, 0)) / block) - 1;
        const double high = ceil((corner + fmax(across, 0) + fmax(down, 0)) / block) + 2;
        const double blocks = (double)divide_up(box_extent(&domain, axis), request->block);
        const double first = fmin(fmax(low, 0), blocks - 1);
        const double end = fmin(fmax(high, first + 1), blocks);
        request->region.from[axis] = domain.from[axis] + (int64_t)(first * block);
        request->region.to[axis] =
            index_min(domain.from[axis] + (int64_t)(end * block), domain.to[axis]);
    }
}

Status camera_capture(const Camera *camera, const View *view, Simulation *simulation, float *values,
                      Report *report) {
    const Grid *grid = simulation_grid(simulation);
    PictureRequest request = {
        .block = view->coarsen ? view->coarsen : index_max(llround(camera->pixel / grid->cell), 1),
        .reduce = view->reduce,
        .width = camera->width,
        .height = camera->height,
    };
    simulation_select_field(simulation, view->field, &request);
    place_pixels(camera, grid, &request);
    choose_region(grid, &request);
    return simulation_render(simulation, &request, values, report);
}
