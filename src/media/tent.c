#include "media/tent.h"

#include "geometry/ray.h"
#include "grid/locate.h"
#include "grid/site.h"
#include "media/material.h"

Bounds tent_bounds(const Grid *grid, Slot slot, const Box *sites) {
    Bounds bounds = sites_bounds(grid, slot, sites);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        if (axis != slot_axis(slot)) {
            bounds.from[axis] = grid_position(grid, slot, axis, (double)sites->from[axis] - 1);
            bounds.to[axis] = grid_position(grid, slot, axis, (double)sites->to[axis]);
        }
    }
    return bounds;
}

// The integral of the tent's weight less the box's, from a site to a share x of the way to the
// next.
static double excess_weight(double x) {
    return x - x * x / 2 - fmin(x, 0.5);
}

static bool meets_metal(const Ray *ray, double frequency) {
    bool metal = false;
    for (size_t k = 0; k < ray->segments.count; k++) {
        const size_t material = ray->segments.items[k].material;
        metal |= ray->geometry->conductor[material] ||
                 material_is_metallic(&ray->geometry->scenario->materials[material], frequency);
    }
    return metal;
}

// The two sites of an interval see the same faces in it, so one gains what the other loses.
static bool add_interval(const Smoother *smoother, const Region *interval, const Bounds *box,
                         Axis axis, Side side, Mixture *mixture) {
    double start[AXES_3D];
    for (Axis along = AXIS_X; along < AXES_3D; along++) {
        start[along] = bounds_middle(box, along);
    }
    const double length = bounds_extent(&interval->box, axis);
    start[axis] = side == SIDE_LOW ? interval->box.to[axis] : interval->box.from[axis];
    Ray ray = {smoother->scanner.geometry, .region = interval};
    ray_cast_along(&ray, start, axis, side == SIDE_LOW ? -length : length);
    const size_t count = meets_metal(&ray, smoother->frequency) ? 0 : ray.segments.count;
    for (size_t k = 0; k < count; k++) {
        const RaySegment *segment = &ray.segments.items[k];
        mixture_add(mixture, (uint32_t)segment->material,
                    (excess_weight(segment->to) - excess_weight(segment->from)) * length /
                        bounds_extent(box, axis));
    }
    return ray_close(&ray);
}

bool tent_apply(const Smoother *smoother, const Region *near, Site site, RegionStore *store,
                Mixture *mixture) {
    const Grid *grid = smoother->scanner.geometry->grid;
    if (near->count == 0 || mixture->count == 0 || mixture->pec_fraction > 0) {
        return true;
    }
    const Box one = {{site.i, site.j, site.k}, {site.i + 1, site.j + 1, site.k + 1}};
    const Bounds box = sites_bounds(grid, site.slot, &one);
    bool changed = false;
    for (int n = 0; n < SIDE_COUNT * (int)grid_axes(grid); n++) {
        const Axis axis = (Axis)(n / SIDE_COUNT);
        const Side side = (Side)(n % SIDE_COUNT);
        if (axis == slot_axis(site.slot) || !near->varies[axis] ||
            grid_locate_along(grid, site_moved(site, axis, side == SIDE_LOW ? -1 : 1), axis)
                .mirrored) {
            continue;
        }
        Bounds bounds = box;
        const double first = (double)site_index(site, axis) + side - 1;
        bounds.from[axis] = grid_position(grid, site.slot, axis, first);
        bounds.to[axis] = grid_position(grid, site.slot, axis, first + 1);
        Region interval;
        if (!region_clip(near, bounds, store, &interval)) {
            return false;
        }
        const bool is_flat = region_is_layered(&interval, axis);
        if (is_flat && !add_interval(smoother, &interval, &box, axis, side, mixture)) {
            return false;
        }
        changed |= is_flat;
    }
    if (changed) {
        mixture_normalise(mixture);
    }
    return true;
}
