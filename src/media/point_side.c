#include "media/point_side.h"

#include <string.h>

#include "media/material.h"

// In cells: further than a curve's polygon strays from it, or a point that was typed to a few
// digits from a slanted face.
static const double NEAR_FACE = 1.0 / 200;

static size_t shape_at(const Interpolator *interpolator, const double point[AXES_3D]) {
    return stack_shape_at(interpolator->scenery, &interpolator->near, point);
}

static double density_at(const Interpolator *interpolator, const double point[AXES_3D]) {
    const Scenery *scenery = interpolator->scenery;
    const size_t index = scenery_material(scenery, shape_at(interpolator, point));
    const Material *material = &scenery->scenario->materials[index];
    return scenery->conductor[index] ? INFINITY
                                     : cabs(material_index(material, interpolator->frequency));
}

// Takes a point that is close to a patch's true ellipse to where the polygon agrees about its side.
// `outwards` is -1 for a ring's hole.
static void leave_ellipse(const Interpolator *interpolator, const Patch *patch, double width,
                          double height, double outwards, double at[AXES_3D]) {
    const Grid *grid = interpolator->scenery->grid;
    const Shape *shape = &interpolator->scenery->scenario->shapes[patch->shape];
    double center[AXES_3D];
    point_in_cells(grid, shape->center, center);
    const double complex turn = cexp(I * shape->angle);
    const double x = at[AXIS_X] - center[AXIS_X] - patch->offset[AXIS_X];
    const double y = at[AXIS_Y] - center[AXIS_Y] - patch->offset[AXIS_Y];
    const double complex own = (x + I * y) / turn;
    const double a = width / (2 * grid->cell), b = height / (2 * grid->cell);
    const double radius = hypot(creal(own) / a, cimag(own) / b);
    const double complex slope = (creal(own) / (a * a) + I * cimag(own) / (b * b)) / radius;
    const double distance = outwards * (radius - 1) / cabs(slope);
    if (!(fabs(distance) < NEAR_FACE)) {
        return;
    }
    double sides[SIDE_COUNT][AXES_3D];
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        const double step = (side == SIDE_LOW ? -NEAR_FACE : NEAR_FACE) - distance;
        const double complex move = step * outwards * turn * slope / cabs(slope);
        sides[side][AXIS_X] = at[AXIS_X] + creal(move);
        sides[side][AXIS_Y] = at[AXIS_Y] + cimag(move);
        sides[side][AXIS_Z] = at[AXIS_Z];
    }
    const double inner = density_at(interpolator, sides[SIDE_LOW]);
    const double outer = density_at(interpolator, sides[SIDE_HIGH]);
    const bool by_density = fabs(distance) < ON_FACE || isinf(inner) || isinf(outer);
    const bool inside = by_density ? inner < outer : distance < 0;
    memcpy(at, sides[inside ? SIDE_LOW : SIDE_HIGH], sizeof sides[0]);
}

static void leave_curves(const Interpolator *interpolator, double at[AXES_3D]) {
    const Stack *near = &interpolator->near;
    for (const Patch *patch = near->patches; patch < near->patches + near->count; patch++) {
        const Shape *shape = &interpolator->scenery->scenario->shapes[patch->shape];
        if (shape->kind == SHAPE_ELLIPSE) {
            leave_ellipse(interpolator, patch, shape->size[AXIS_X], shape->size[AXIS_Y], 1, at);
        } else if (shape->kind == SHAPE_RING) {
            const double outer = 2 * shape->outer_radius, inner = 2 * shape->inner_radius;
            leave_ellipse(interpolator, patch, outer, outer, 1, at);
            leave_ellipse(interpolator, patch, inner, inner, -1, at);
        }
    }
}

// Moves a point by about `step` along each axis, to where the material is least dense.
static void leave_face(const Interpolator *interpolator, double step, double at[AXES_3D]) {
    const Axis axes = grid_axes(interpolator->scenery->grid);
    double best[AXES_3D], least = INFINITY;
    memcpy(best, at, sizeof best);
    for (int corner = 0; corner < 1 << axes; corner++) {
        double point[AXES_3D] = {0};
        for (Axis axis = AXIS_X; axis < axes; axis++) {
            // Unequal moves also leave a face at 45°.
            point[axis] = at[axis] + (corner >> axis & 1 ? 1 : -1) * step * (1 + axis / 4.0);
        }
        const double density = density_at(interpolator, point);
        if (density < least) {
            least = density;
            memcpy(best, point, sizeof best);
        }
    }
    memcpy(at, best, sizeof best);
}

// Whether a point lies in a conductor as the scenario gives it, before any is widened.
static bool is_in_given_conductor(Interpolator *interpolator, const double at[AXES_3D]) {
    const Scenery *scenery = interpolator->scenery;
    double metres[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        metres[axis] = scenery->grid->from[axis] + at[axis] * scenery->grid->cell;
    }
    size_t given;
    interpolator->failed |= !shape_at_point(scenery->scenario, scenery->grid, metres, &given);
    return scenery->conductor[scenery_material(scenery, given)];
}

// A point beside a thin conductor may lie in what the grid has added to it. Along z, a sheet has
// been drawn out to a plane of the grid, so that is the point's side.
static void leave_widening(Interpolator *interpolator, double at[AXES_3D]) {
    const Axis axes = grid_axes(interpolator->scenery->grid);
    Axis best = AXIS_X;
    double nearest = INFINITY;
    for (int way = 0; way < SIDE_COUNT * (int)axes; way++) {
        const Axis axis = (Axis)(way / SIDE_COUNT);
        const double sign = way % SIDE_COUNT == SIDE_LOW ? -1 : 1;
        ray_cast_along(&interpolator->ray, at, axis, sign);
        const RaySegments *segments = &interpolator->ray.segments;
        const double move =
            segments->count > 1 ? sign * (segments->items[0].to + ON_FACE) : INFINITY;
        const bool allowed = axis != AXIS_Z || fabs(remainder(at[axis] + move, 1)) < 0.01;
        if (allowed && fabs(move) < fabs(nearest)) {
            nearest = move;
            best = axis;
        }
    }
    at[best] += isfinite(nearest) ? nearest : 0;
}

size_t point_side(Interpolator *interpolator, const double metres[], bool on_line,
                  double at[AXES_3D]) {
    point_in_cells(interpolator->scenery->grid, metres, at);
    if (!on_line) {
        leave_curves(interpolator, at);
    }
    leave_face(interpolator, ON_FACE, at);
    if (!on_line && isinf(density_at(interpolator, at))) {
        if (is_in_given_conductor(interpolator, at)) {
            leave_face(interpolator, NEAR_FACE, at);
        } else {
            leave_widening(interpolator, at);
        }
    }
    return shape_at(interpolator, at);
}
