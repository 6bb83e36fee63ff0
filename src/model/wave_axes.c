#include "model/wave_axes.h"

#include <math.h>

#include "geometry/solid.h"
#include "grid/grid.h"

static bool fills_period(const Shape *shape, const Domain *domain, Axis axis) {
    const bool straight = axis == AXIS_Z ? shape->kind != SHAPE_SPHERE
                                         : shape->kind == SHAPE_RECTANGLE && shape->angle == 0;
    const double needed = domain->size[axis] + 2 * fabs(shape->center[axis] - domain->center[axis]);
    return straight && shape->taper == 0 && !solid_kind(shape)->facets &&
           shape->size[axis] >= needed * (1 - GRID_TOLERANCE);
}

void wave_axes_find_invariant(const Scenario *scenario, bool invariant[AXES_3D]) {
    const Domain *domain = &scenario->domain;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        invariant[axis] =
            domain->boundary[axis][SIDE_LOW] == BOUNDARY_PERIODIC && !domain->has_bloch[axis];
        for (size_t k = 0; k < scenario->source_count; k++) {
            invariant[axis] &= scenario->sources[k].kind == SOURCE_PLANE;
        }
        for (size_t k = 0; k < scenario->shape_count; k++) {
            invariant[axis] &= fills_period(&scenario->shapes[k], domain, axis);
        }
    }
}

// The longest wave that can vary along the axis.
static double cutoff_wavelength(const Domain *domain, Axis axis) {
    const Boundary low = domain->boundary[axis][SIDE_LOW], high = domain->boundary[axis][SIDE_HIGH];
    if (boundary_is_open(low) || boundary_is_open(high) || domain->has_bloch[axis]) {
        return INFINITY;
    }
    return domain->size[axis] * (low == BOUNDARY_PERIODIC ? 1 : low == high ? 2 : 4);
}

void wave_axes_find(const Domain *domain, const bool invariant[AXES_3D], double wavelength,
                    bool travels[AXES_3D]) {
    bool any = false;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        travels[axis] = axis < domain_axes(domain) && !invariant[axis] &&
                        wavelength < cutoff_wavelength(domain, axis) * (1 - GRID_TOLERANCE);
        any |= travels[axis];
    }
    for (Axis axis = AXIS_X; axis < domain_axes(domain) && !any; axis++) {
        travels[axis] = true;
    }
}
