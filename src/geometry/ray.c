// The solids are taken from the top down. Each splits what is still uncovered at its own faces, and
// covers the pieces whose middles lie in it.
#include "geometry/ray.h"

static const size_t UNCOVERED = SIZE_MAX;
// Shorter pieces, as a share of the way, are rounding errors between shapes that abut.
static const double SHORTEST = 1e-9;
// In cells: a piece is looked up this far from its middle. A ray that runs along the seam of two
// shapes could otherwise be rounded out of both.
static const double OFF_SEAM[AXES_3D] = {1.0e-9, 1.37e-9, 1.91e-9};

typedef struct {
    const double *from, *to;
} RayEnds;

// Appends to the next list, or lengthens its last segment.
static void extend(Ray *ray, RaySegment segment) {
    RaySegment *last = ray->next.count > 0 ? &ray->next.items[ray->next.count - 1] : NULL;
    if (last && last->material == segment.material) {
        last->to = segment.to;
    } else {
        ray->crossings.failed |= !LIST_PUSH(&ray->next, segment);
    }
}

// A NULL solid stands for the region's background, which covers all that is left.
static void cover(Ray *ray, const Solid *solid, RayEnds ends, RaySegment piece) {
    const double cell = grid_smallest_cell(ray->geometry->grid);
    double middle[AXES_3D];
    point_between(ends.from, ends.to, (piece.from + piece.to) / 2, middle);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        middle[axis] += OFF_SEAM[axis] * cell;
    }
    if (!solid || solid_covers(solid, middle)) {
        piece.material =
            shape_material(ray->geometry->scenario, solid ? solid->shape : ray->region->background);
    }
    extend(ray, piece);
}

static void split(Ray *ray, const Solid *solid, RayEnds ends, RaySegment rest) {
    for (size_t k = 0; solid && k < ray->crossings.list.count; k++) {
        const Crossing *face = &ray->crossings.list.items[k];
        if (face->at > rest.from + SHORTEST && face->at < rest.to - SHORTEST) {
            RaySegment before = rest;
            before.to = rest.from = face->at;
            cover(ray, solid, ends, before);
            for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
                rest.normal_squared[axis] = normal_squared(face->normal, axis);
            }
        }
    }
    cover(ray, solid, ends, rest);
}

// Returns whether anything was uncovered before.
static bool add_solid(Ray *ray, const Solid *solid, RayEnds ends) {
    bool uncovered = false;
    ray->next.count = 0;
    for (size_t k = 0; k < ray->segments.count; k++) {
        const RaySegment segment = ray->segments.items[k];
        if (segment.material != UNCOVERED) {
            extend(ray, segment);
            continue;
        }
        if (solid && !uncovered) {
            ray->crossings.list.count = 0;
            solid->kind->cast(solid, ends.from, ends.to, &ray->crossings);
            crossings_sort(&ray->crossings);
        }
        uncovered = true;
        split(ray, solid, ends, segment);
    }
    const RaySegments spare = ray->segments;
    ray->segments = ray->next;
    ray->next = spare;
    return uncovered;
}

void ray_cast(Ray *ray, const double from[AXES_3D], const double to[AXES_3D]) {
    const RayEnds ends = {from, to};
    ray->segments.count = 0;
    ray->crossings.failed |= !LIST_PUSH(&ray->segments, (RaySegment){0, 1, .material = UNCOVERED});
    size_t left = ray->region->count;
    while (left > 0 && add_solid(ray, &ray->region->solids[left - 1], ends)) {
        left--;
    }
    add_solid(ray, NULL, ends);
}

void ray_cast_along(Ray *ray, const double from[AXES_3D], Axis axis, double distance) {
    double to[AXES_3D] = {from[AXIS_X], from[AXIS_Y], from[AXIS_Z]};
    to[axis] += distance;
    ray_cast(ray, from, to);
}

const RaySegment *ray_first_conductor(const Ray *ray) {
    for (size_t k = 0; k < ray->segments.count; k++) {
        if (ray_segment_is_conductor(ray, &ray->segments.items[k])) {
            return &ray->segments.items[k];
        }
    }
    return NULL;
}

bool ray_is_clear(Ray *ray, const double from[AXES_3D], const double to[AXES_3D]) {
    ray_cast(ray, from, to);
    return ray_first_conductor(ray) == NULL;
}

bool ray_close(Ray *ray) {
    LIST_FREE(&ray->segments);
    LIST_FREE(&ray->next);
    LIST_FREE(&ray->crossings.list);
    return !ray->crossings.failed;
}
