// At a distance x from the edge of a foil, H² goes as 1 / x, so the loss goes as ln(cell / Δ),
// where Δ is the distance at which the foil's thickness ends that law. At a right-angled corner H²
// goes as x^(-2/3), and the share that the grid misses does not depend on the cell. The factors are
// fitted to Wheeler's incremental inductance of striplines, over placements and cells of 1:4 to
// 4:1.
#include "media/metal_edge.h"

#include "media/material.h"

// Of a foil with square edges: its thickness over Δ, which is 4π exp(π).
static const double STOPPING_RATIO = 290;
// A sheet of no thickness would lose without bound at its edge, so it counts as this thick.
static const double SHEET_SKIN_DEPTHS = 20;
// So many widths of the box or less make a foil, and so few put a corner into the face's plane.
static const double THICKEST_FOIL = 0.999, IN_PLANE = 2e-4;
// n² along the face's normal: the most of an upright wall, and the least of its top.
static const double UPRIGHT = 0.3, LEVEL = 0.9;

// In widths of the box: how far the metal goes on along the face's normal until a level surface
// ends it. Infinite if none does within one width.
static double distance_to_corner(Ray *ray, const RimPoint *point, Side side) {
    const double width = point->box.width[point->normal];
    ray_cast_along(ray, point->box.at, point->normal, side == SIDE_LOW ? -width : width);
    for (size_t k = 0; k < ray->segments.count; k++) {
        const RaySegment *segment = &ray->segments.items[k];
        if (!ray_segment_is_conductor(ray, segment)) {
            return k > 0 && segment->normal_squared[point->normal] > LEVEL ? segment->from
                                                                           : INFINITY;
        }
    }
    return INFINITY;
}

// As it was given: a foil may have been thickened to reach a plane of the grid.
static double foil_thickness(const Ray *ray, const RimPoint *point, double painted) {
    const size_t index = region_shape_at(ray->region, point->box.at);
    if (index == NO_SHAPE) {
        return painted;
    }
    const Shape *shape = &ray->geometry->scenario->shapes[index];
    if (shape->is_sheet) {
        return SHEET_SKIN_DEPTHS * material_skin_depth(point->metal, point->metal->surface_at);
    }
    const bool has_height = point->normal == AXIS_Z && solid_kind(shape)->extruded;
    return has_height ? fmin(shape->size[AXIS_Z], painted) : painted;
}

// The current also spreads over δ² / t, as in a superconducting film.
static double foil_share(const RimPoint *point, double thickness) {
    double across = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        across += axis == point->normal ? 0 : point->normal_squared[axis] * point->box.width[axis];
    }
    const double depth = material_skin_depth(point->metal, point->metal->surface_at);
    const double stop = thickness / STOPPING_RATIO + depth * depth / (4 * thickness);
    const double ratio = point->box.width[point->normal] / across;
    const double factor = 0.15 * ratio / (1 + 0.27 * ratio) +
                          0.51 * pow(point->open, 0.8 + 2 / (1 + 2 * ratio)) / ratio;
    return factor * log(1 + across / stop);
}

// A sliver also makes up for its flat part, which is counted where H is weaker.
static double corner_share(const RimPoint *point, double distance) {
    const double share = point->open < RIM_SLIVER ? 0.85 : 0.27 + 0.95 * point->open * point->open;
    return distance < IN_PLANE ? 1.7 * share : distance < 1 ? share : 0;
}

EdgeShare metal_edge_share(Ray *ray, const RimPoint *point) {
    if (!ray->region->varies[point->normal] || point->normal_squared[point->normal] > UPRIGHT) {
        return (EdgeShare){.flat = 1};
    }
    const double below = distance_to_corner(ray, point, SIDE_LOW),
                 above = distance_to_corner(ray, point, SIDE_HIGH);
    if (below + above > THICKEST_FOIL) {
        return (EdgeShare){1, corner_share(point, below) + corner_share(point, above)};
    }
    // If the foil ends in the face's plane, only the rays on one side of that meet it.
    const double sides = fmin(below, above) < IN_PLANE ? 2 : 1;
    const double painted = (below + above) * point->box.width[point->normal];
    return (EdgeShare){0, sides * foil_share(point, foil_thickness(ray, point, painted))};
}
