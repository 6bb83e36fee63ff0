#include "render/camera.h"

#include <math.h>
#include <stdlib.h>

#include "grid/locate.h"
#include "render/blocks.h"
#include "render/layout.h"
#include "render/orbit.h"
#include "render/three_views.h"

// Centres the slice in the field's area. A spinning one keeps one size, at which it fits at every
// angle.
static Camera aimed(Camera camera, const Grid *grid, bool overlay, bool spinning) {
    const SlicePoint from = slice_flatten(camera.slice, grid->from);
    const SlicePoint to = slice_flatten(camera.slice, grid->to);
    const double x = to.at[AXIS_X] - from.at[AXIS_X], y = to.at[AXIS_Y] - from.at[AXIS_Y];
    const double cosine = fabs(cos(camera.angle)), sine = fabs(sin(camera.angle));
    const double width = spinning ? hypot(x, y) : cosine * x + sine * y;
    const double height = spinning ? hypot(x, y) : sine * x + cosine * y;
    const Rect area = layout_field(camera.width, camera.height, overlay);
    const double middle[] = {(from.at[AXIS_X] + to.at[AXIS_X]) / 2,
                             (from.at[AXIS_Y] + to.at[AXIS_Y]) / 2};
    camera.pixel = fmax(width / area.width, height / area.height);
    camera_pin(&camera, middle, (Spot){area.x + area.width / 2, area.y + area.height / 2});
    return camera;
}

Camera camera_fit(const Grid *grid, Slice slice, int width, int height) {
    return aimed((Camera){.width = width, .height = height, .slice = slice}, grid, true, false);
}

Camera camera_of_frame(const View *view, const Grid *grid, int64_t frame) {
    Camera camera = {.width = (int)view->size[AXIS_X],
                     .height = (int)view->size[AXIS_Y],
                     .angle = view->rotate + (double)frame * view->spin,
                     .slice = slice_of_view(view, grid),
                     .projection = grid_is_3d(grid) ? view->projection : PROJECTION_SLICE};
    if (camera.projection == PROJECTION_PERSPECTIVE) {
        camera.orbit = orbit_of_view(view, grid);
        camera.orbit.azimuth += (double)frame * view->spin;
        camera.cutaway = view->cutaway;
    } else if (camera.projection == PROJECTION_THREE_SLICES) {
        slices_crossing(view, grid, camera.crossing);
    }
    camera.angle = camera.projection == PROJECTION_SLICE ? camera.angle : 0;
    return aimed(camera, grid, view->overlay, view->spin != 0);
}

Spot camera_spot(const Camera *camera, const double point[AXES_2D]) {
    const double x = (point[AXIS_X] - camera->center[AXIS_X]) / camera->pixel;
    const double y = (point[AXIS_Y] - camera->center[AXIS_Y]) / camera->pixel;
    const double cosine = cos(camera->angle), sine = sin(camera->angle);
    return (Spot){camera->width / 2.0 + cosine * x - sine * y,
                  camera->height / 2.0 - sine * x - cosine * y};
}

void camera_point(const Camera *camera, Spot spot, double point[AXES_2D]) {
    const double right = (spot.x - camera->width / 2.0) * camera->pixel;
    const double up = (camera->height / 2.0 - spot.y) * camera->pixel;
    const double cosine = cos(camera->angle), sine = sin(camera->angle);
    point[AXIS_X] = camera->center[AXIS_X] + cosine * right + sine * up;
    point[AXIS_Y] = camera->center[AXIS_Y] - sine * right + cosine * up;
}

Spot camera_project(const Camera *camera, const double point[AXES_3D]) {
    if (camera->projection == PROJECTION_PERSPECTIVE) {
        const Pose pose = orbit_pose(&camera->orbit);
        return orbit_spot(&camera->orbit, &pose, point);
    }
    return camera_spot(camera, slice_flatten(camera->slice, point).at);
}

void camera_pin(Camera *camera, const double point[AXES_2D], Spot spot) {
    double there[AXES_2D];
    camera_point(camera, spot, there);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        camera->center[axis] += point[axis] - there[axis];
    }
}

static bool points_equal(const double a[AXES_3D], const double b[AXES_3D]) {
    return a[AXIS_X] == b[AXIS_X] && a[AXIS_Y] == b[AXIS_Y] && a[AXIS_Z] == b[AXIS_Z];
}

static bool orbits_equal(const Orbit *a, const Orbit *b) {
    return a->azimuth == b->azimuth && a->elevation == b->elevation &&
           points_equal(a->target, b->target) && a->distance == b->distance &&
           a->focal_length == b->focal_length && a->middle.x == b->middle.x &&
           a->middle.y == b->middle.y;
}

bool camera_equal(const Camera *a, const Camera *b) {
    return a->width == b->width && a->height == b->height && a->pixel == b->pixel &&
           a->angle == b->angle && a->center[AXIS_X] == b->center[AXIS_X] &&
           a->center[AXIS_Y] == b->center[AXIS_Y] && a->slice.normal == b->slice.normal &&
           a->slice.position == b->slice.position && a->projection == b->projection &&
           orbits_equal(&a->orbit, &b->orbit) && a->cutaway == b->cutaway &&
           points_equal(a->crossing, b->crossing);
}

Bounds camera_sight(const Camera *camera, const Grid *grid) {
    const double cosine = fabs(cos(camera->angle)), sine = fabs(sin(camera->angle));
    const double pixels[] = {cosine * camera->width + sine * camera->height,
                             sine * camera->width + cosine * camera->height};
    Bounds sight = slice_domain(camera->slice, grid);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double reach = pixels[axis] / 2 * camera->pixel;
        sight.from[axis] = fmax(camera->center[axis] - reach, sight.from[axis]);
        sight.to[axis] = fmin(camera->center[axis] + reach, sight.to[axis]);
    }
    return sight;
}

static Spot same_place(const Camera *from, Spot spot, const Camera *to) {
    double point[AXES_2D];
    camera_point(from, spot, point);
    return camera_spot(to, point);
}

void camera_resample(const Camera *from, const float *values, const Camera *to, float *resampled) {
    const bool are_slices =
        from->projection == PROJECTION_SLICE && to->projection == PROJECTION_SLICE;
    const double width = are_slices && from->slice.normal == to->slice.normal ? from->width : 0;
    const double height = from->height;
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

// The plane of sites with this index, or else the domain's nearest.
static int64_t plane_in_domain(const Grid *grid, const PictureRequest *request, int64_t index) {
    const Axis normal = request->normal;
    const Box domain = grid_domain_box(grid, request->slot);
    return grid_is_periodic(grid, normal)
               ? grid_wrap(grid, normal, index)
               : index_min(index_max(index, domain.from[normal]), domain.to[normal] - 1);
}

static Status render_slice(Simulation *simulation, PictureRequest *request, double position,
                           float *values, Report *report) {
    const Grid *grid = simulation_grid(simulation);
    const double exact = grid_index(grid, request->slot, request->normal, position);
    const bool on_plane = request->reduce == REDUCE_PEAK || fabs(exact - round(exact)) < 1e-6;
    const double below = on_plane ? round(exact) : floor(exact);
    request->slice = plane_in_domain(grid, request, (int64_t)below);
    TRY(simulation_render(simulation, request, values, report));
    if (on_plane) {
        return STATUS_OK;
    }
    const size_t count = (size_t)request->width * (size_t)request->height;
    float *above = malloc(count * sizeof *above);
    if (!above) {
        return report_out_of_memory(report);
    }
    request->slice = plane_in_domain(grid, request, (int64_t)below + 1);
    const Status status = simulation_render(simulation, request, above, report);
    const double share = grid_span(grid, request->slot, request->normal, below, exact) /
                         grid_span(grid, request->slot, request->normal, below, below + 1);
    for (size_t k = 0; k < count && status == STATUS_OK; k++) {
        values[k] += (float)share * (above[k] - values[k]);
    }
    free(above);
    return status;
}

static Status capture_slice(const Camera *camera, const View *view, Simulation *simulation,
                            float *values, Report *report) {
    const Grid *grid = simulation_grid(simulation);
    const bool is_3d = grid_is_3d(grid);
    PictureRequest request = {
        .normal = is_3d ? camera->slice.normal : AXIS_Z,
        .reduce = view->reduce,
        .width = camera->width,
        .height = camera->height,
    };
    simulation_select_field(simulation, view->field, &request);
    Pool pool = {0};
    const Status status =
        !blocks_choose(camera, grid, view->coarsen, &request, &pool) ? report_out_of_memory(report)
        : is_3d ? render_slice(simulation, &request, camera->slice.position, values, report)
                : simulation_render(simulation, &request, values, report);
    pool_free(&pool);
    return status;
}

// Each slice is NaN where the others lie.
static Status capture_three(const Camera *camera, const View *view, Simulation *simulation,
                            float *values, float *other, Report *report) {
    const ThreeViews views = three_views_of(camera->crossing, simulation_grid(simulation),
                                            camera->width, camera->height);
    TRY(capture_slice(&views.cameras[AXIS_X], view, simulation, values, report));
    for (Axis normal = AXIS_Y; normal < AXES_3D; normal++) {
        TRY(capture_slice(&views.cameras[normal], view, simulation, other, report));
        for (size_t k = 0; k < (size_t)camera->width * (size_t)camera->height; k++) {
            values[k] = isnan(values[k]) ? other[k] : values[k];
        }
    }
    return STATUS_OK;
}

Status camera_capture(const Camera *camera, const View *view, Simulation *simulation, float *values,
                      Report *report) {
    if (camera->projection != PROJECTION_THREE_SLICES) {
        return capture_slice(camera, view, simulation, values, report);
    }
    float *other = malloc((size_t)camera->width * (size_t)camera->height * sizeof *other);
    const Status status = other ? capture_three(camera, view, simulation, values, other, report)
                                : report_out_of_memory(report);
    free(other);
    return status;
}
