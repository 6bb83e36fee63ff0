#include "render/orbit.h"

#include "core/constants.h"
#include "render/layout.h"

// From the target to the eye, in radii of the domain.
static const double EYE_DISTANCE = 4;
// In units: the room for the axes' labels.
static const double LABELS_BESIDE = 64, LABELS_BELOW = 14, BARE_MARGIN = 10;
// The lamp's direction: to the right, up and ahead.
static const double LAMP[AXES_3D] = {-0.48, 0.64, -0.6};
enum { CORNERS = 1 << AXES_3D, SPIN_SAMPLES = 72 };

double domain_radius(const Grid *grid) {
    return hypot(
               hypot(grid->to[AXIS_X] - grid->from[AXIS_X], grid->to[AXIS_Y] - grid->from[AXIS_Y]),
               grid->to[AXIS_Z] - grid->from[AXIS_Z]) /
           2;
}

Float3 domain_vector(const Grid *grid, const double point[AXES_3D]) {
    const double radius = domain_radius(grid);
    Float3 vector;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        vector.at[axis] = (float)((point[axis] - (grid->from[axis] + grid->to[axis]) / 2) / radius);
    }
    return vector;
}

Pose orbit_pose(const Orbit *orbit) {
    const double east = cos(orbit->azimuth), north = sin(orbit->azimuth);
    const double level = cos(orbit->elevation), rise = sin(orbit->elevation);
    Pose pose = {.right = {-north, east, 0},
                 .up = {-rise * east, -rise * north, level},
                 .ahead = {-level * east, -level * north, -rise}};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        pose.eye[axis] = orbit->target[axis] - orbit->distance * pose.ahead[axis];
    }
    return pose;
}

static double from_eye(const Pose *pose, const double way[AXES_3D], const double point[AXES_3D]) {
    return vector_dot(way, point) - vector_dot(way, pose->eye);
}

double pose_depth(const Pose *pose, const double point[AXES_3D]) {
    return from_eye(pose, pose->ahead, point);
}

Spot orbit_spot(const Orbit *orbit, const Pose *pose, const double point[AXES_3D]) {
    const double scale = orbit->focal_length / pose_depth(pose, point);
    return (Spot){orbit->middle.x + scale * from_eye(pose, pose->right, point),
                  orbit->middle.y - scale * from_eye(pose, pose->up, point)};
}

// Widens the bounds to hold the domain's corners, as the orbit sees them.
static void add_corners(const Orbit *orbit, const Grid *grid, Spot *least, Spot *most) {
    const Pose pose = orbit_pose(orbit);
    for (int corner = 0; corner < CORNERS; corner++) {
        double point[AXES_3D];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            point[axis] = corner >> axis & 1 ? grid->to[axis] : grid->from[axis];
        }
        const Spot spot = orbit_spot(orbit, &pose, point);
        *least = (Spot){fmin(least->x, spot.x), fmin(least->y, spot.y)};
        *most = (Spot){fmax(most->x, spot.x), fmax(most->y, spot.y)};
    }
}

static Rect room_of(const View *view) {
    const int width = (int)view->size[AXIS_X], height = (int)view->size[AXIS_Y];
    const Rect field = layout_field(width, height, view->overlay);
    const double unit = layout_unit(width, height);
    const double beside = unit * (view->overlay ? LABELS_BESIDE : BARE_MARGIN);
    const double above = view->overlay ? 0 : unit * BARE_MARGIN;
    const double below = unit * (view->overlay ? LABELS_BELOW : BARE_MARGIN);
    return (Rect){field.x + beside, field.y + above, field.width - 2 * beside,
                  field.height - above - below};
}

Orbit orbit_of_view(const View *view, const Grid *grid) {
    Orbit orbit = {.elevation = view->elevation,
                   .distance = EYE_DISTANCE * domain_radius(grid),
                   .focal_length = 1};
    point_between(grid->from, grid->to, 0.5, orbit.target);
    Spot least = {0, 0}, most = {0, 0};
    for (int k = view->spin != 0 ? SPIN_SAMPLES : 0; k >= 0; k--) {
        orbit.azimuth = view->azimuth + 2 * PI * k / SPIN_SAMPLES;
        add_corners(&orbit, grid, &least, &most);
    }
    const Rect room = room_of(view);
    const double fit = fmin(room.width / (most.x - least.x), room.height / (most.y - least.y));
    orbit.middle = (Spot){room.x + (room.width - fit * (least.x + most.x)) / 2,
                          room.y + (room.height - fit * (least.y + most.y)) / 2};
    orbit.focal_length = fit * view->zoom;
    return orbit;
}

void orbit_pan(Orbit *orbit, const Grid *grid, Spot shift) {
    const Pose pose = orbit_pose(orbit);
    const double pixel = orbit->distance / orbit->focal_length, reach = domain_radius(grid);
    double middle[AXES_3D], aside[AXES_3D];
    point_between(grid->from, grid->to, 0.5, middle);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        aside[axis] = orbit->target[axis] - middle[axis] +
                      pixel * (shift.y * pose.up[axis] - shift.x * pose.right[axis]);
    }
    const double kept = reach / fmax(sqrt(vector_dot(aside, aside)), reach);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        orbit->target[axis] = middle[axis] + kept * aside[axis];
    }
}

void orbit_aim(const Camera *camera, const Grid *grid, const Image *image, RayRequest *request) {
    const Orbit *orbit = &camera->orbit;
    const Pose pose = orbit_pose(orbit);
    request->width = image->width;
    request->height = image->height;
    request->eye = domain_vector(grid, pose.eye);
    request->half_size = domain_vector(grid, grid->to);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double across = pose.right[axis] / orbit->focal_length;
        const double down = -pose.up[axis] / orbit->focal_length;
        request->corner.at[axis] =
            (float)(pose.ahead[axis] - orbit->middle.x * across - orbit->middle.y * down);
        request->across.at[axis] = (float)(across * camera->width / image->width);
        request->down.at[axis] = (float)(down * camera->height / image->height);
        request->light.at[axis] = (float)vector_dot(
            LAMP, (const double[]){pose.right[axis], pose.up[axis], pose.ahead[axis]});
    }
}
