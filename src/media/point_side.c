#include "media/point_side.h"

#include <string.h>

#include "media/material.h"

// In cells: further than a curve's polygon strays from it, or a point that was typed to a few
// digits from a slanted face.
static const double NEAR_FACE = 1.0 / 200;

static size_t shape_at(const Interpolator *interpolator, const double point[AXES_3D]) {
    return region_shape_at(&interpolator->near, point);
}

// |n|, which is infinite in a conductor.
static double index_at(const Interpolator *interpolator, const double point[AXES_3D]) {
    const Geometry *geometry = interpolator->geometry;
    const size_t number = shape_material(geometry->scenario, shape_at(interpolator, point));
    const Material *material = &geometry->scenario->materials[number];
    return geometry->conductor[number]
               ? INFINITY
               : cabs(material_index(material, interpolator->media->frequency));
}

// Takes a point that is close to a true curve to where the curve's polygon agrees about its side.
static void leave_curve(const Interpolator *interpolator, const SurfaceOffset *offset,
                        double at[AXES_3D]) {
    const double cell = grid_smallest_cell(interpolator->geometry->grid);
    if (!(fabs(offset->distance) < NEAR_FACE * cell)) {
        return;
    }
    double sides[SIDE_COUNT][AXES_3D];
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        const double step = (side == SIDE_LOW ? -NEAR_FACE : NEAR_FACE) * cell - offset->distance;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            sides[side][axis] = at[axis] + step * offset->normal[axis];
        }
    }
    const double inner = index_at(interpolator, sides[SIDE_LOW]);
    const double outer = index_at(interpolator, sides[SIDE_HIGH]);
    const bool by_index = fabs(offset->distance) < ON_FACE * cell || isinf(inner) || isinf(outer);
    const bool inside = by_index ? inner < outer : offset->distance < 0;
    memcpy(at, sides[inside ? SIDE_LOW : SIDE_HIGH], sizeof sides[0]);
}

static void leave_curves(const Interpolator *interpolator, double at[AXES_3D]) {
    const Region *near = &interpolator->near;
    for (const Solid *solid = near->solids; solid < near->solids + near->count; solid++) {
        const Shape *shape = &interpolator->geometry->scenario->shapes[solid->shape];
        SurfaceOffset offset;
        for (int k = 0; solid->kind->curve && solid->kind->curve(solid, shape, k, at, &offset);
             k++) {
            leave_curve(interpolator, &offset, at);
        }
    }
}

// Moves a point by about `step` cells along each axis, to where the refractive index is least.
static void leave_face(const Interpolator *interpolator, double step, double at[AXES_3D]) {
    const Axis axes = grid_axes(interpolator->geometry->grid);
    double best[AXES_3D], least = INFINITY;
    memcpy(best, at, sizeof best);
    for (int corner = 0; corner < 1 << axes; corner++) {
        double point[AXES_3D] = {0};
        for (Axis axis = AXIS_X; axis < axes; axis++) {
            // Unequal moves also leave a face at 45°.
            point[axis] = at[axis] + (corner >> axis & 1 ? 1 : -1) * step * (1 + axis / 4.0) *
                                         interpolator->cell[axis];
        }
        const double index = index_at(interpolator, point);
        if (index < least) {
            least = index;
            memcpy(best, point, sizeof best);
        }
    }
    memcpy(at, best, sizeof best);
}

// Whether a point lies in a conductor as the scenario gives it, before any is widened.
static bool is_in_given_conductor(Interpolator *interpolator, const double at[AXES_3D]) {
    const Geometry *geometry = interpolator->geometry;
    size_t given;
    interpolator->failed |= !shape_at_point(geometry->scenario, geometry->grid, at, &given);
    return shape_is_conductor(geometry, given);
}

// A point beside a thin conductor may lie in what the grid has added to it. Along z, a sheet has
// been extended to a plane of the grid, so that is the point's side.
static void leave_widening(Interpolator *interpolator, double at[AXES_3D]) {
    const Grid *grid = interpolator->geometry->grid;
    Axis best = AXIS_X;
    double nearest = INFINITY;
    for (int way = 0; way < SIDE_COUNT * (int)grid_axes(grid); way++) {
        const Axis axis = (Axis)(way / SIDE_COUNT);
        const double reach = (way % SIDE_COUNT == SIDE_LOW ? -1 : 1) * interpolator->cell[axis];
        ray_cast_along(&interpolator->ray, at, axis, reach);
        const RaySegments *segments = &interpolator->ray.segments;
        const double move =
            segments->count > 1 ? reach * (segments->items[0].to + ON_FACE) : INFINITY;
        const bool allowed =
            axis != AXIS_Z || fabs(remainder(grid_line(grid, axis, at[axis] + move), 1)) < 0.01;
        if (allowed && fabs(move) < fabs(nearest)) {
            nearest = move;
            best = axis;
        }
    }
    at[best] += isfinite(nearest) ? nearest : 0;
}

size_t point_side(Interpolator *interpolator, bool on_line, double at[AXES_3D]) {
    if (!on_line) {
        leave_curves(interpolator, at);
    }
    leave_face(interpolator, ON_FACE, at);
    if (!on_line && isinf(index_at(interpolator, at))) {
        if (is_in_given_conductor(interpolator, at)) {
            leave_face(interpolator, NEAR_FACE, at);
        } else {
            leave_widening(interpolator, at);
        }
    }
    return shape_at(interpolator, at);
}
