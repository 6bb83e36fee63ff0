#include "render/box_plane.h"

enum { CORNERS = 1 << AXES_3D, EDGES = 12 };
// How far the crossings may stray from the plane, as shares of the box's shortest varying side.
static const double FLAT_STRAY = 1e-4, CURVED_STRAY = 0.04;

typedef struct {
    size_t materials[CORNERS];
    double points[EDGES][AXES_3D]; // the first crossing of each edge whose ends differ
    int count;
    bool is_simple; // no edge is crossed twice
} EdgeCrossings;

static void corner_point(const Bounds *box, int corner, double point[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        point[axis] = corner >> axis & 1 ? box->to[axis] : box->from[axis];
    }
}

static void cross_edge(Ray *ray, int corner, Axis axis, EdgeCrossings *found) {
    const int other = corner | 1 << axis;
    double from[AXES_3D], to[AXES_3D];
    corner_point(&ray->region->box, corner, from);
    corner_point(&ray->region->box, other, to);
    ray_cast(ray, from, to);
    const RaySegments *segments = &ray->segments;
    if (segments->count == 0 || ray->crossings.failed) {
        return;
    }
    found->materials[corner] = segments->items[0].material;
    found->materials[other] = segments->items[segments->count - 1].material;
    found->is_simple &= segments->count <= 2;
    if (found->materials[corner] != found->materials[other]) {
        point_between(from, to, segments->items[0].to, found->points[found->count++]);
    }
}

// That of the largest triangle among the crossings. False if they lie on a line.
static bool find_normal(const EdgeCrossings *found, double normal[AXES_3D]) {
    double largest = 0;
    for (int a = 0; a < found->count; a++) {
        for (int b = 0; b < a; b++) {
            for (int c = 0; c < b; c++) {
                const MeshVertex area =
                    area_vector(found->points[a], found->points[b], found->points[c]);
                const double size = sqrt(vector_dot(area.at, area.at));
                for (Axis axis = AXIS_X; axis < AXES_3D && size > largest; axis++) {
                    normal[axis] = area.at[axis] / size;
                }
                largest = fmax(largest, size);
            }
        }
    }
    return largest > 0;
}

static double height_above(const BoxPlane *plane, const double point[AXES_3D]) {
    return vector_dot(plane->normal, point) - vector_dot(plane->normal, plane->point);
}

// Each side has the material of the corner that lies farthest into it.
static void find_materials(const EdgeCrossings *found, BoxPlane *plane) {
    int highest = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        highest |= (plane->normal[axis] > 0) << axis;
    }
    plane->above = found->materials[highest];
    plane->below = found->materials[highest ^ (CORNERS - 1)];
}

// Two edges that run side by side also fit a plane across any extruded curve or crease. So the
// surface must pass through the plane's middle too.
static bool holds_in_middle(Ray *ray, const BoxPlane *plane, double reach) {
    double ends[SIDE_COUNT][AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Bounds *box = &ray->region->box;
        const double offset = reach * plane->normal[axis];
        ends[SIDE_LOW][axis] = bounds_clamp(box, axis, plane->point[axis] - offset);
        ends[SIDE_HIGH][axis] = bounds_clamp(box, axis, plane->point[axis] + offset);
    }
    ray_cast(ray, ends[SIDE_LOW], ends[SIDE_HIGH]);
    return ray->segments.count == 2;
}

// Three crossings always fit a plane, so they do not show that it is flat.
static SurfaceKind classify(Ray *ray, const EdgeCrossings *found, const BoxPlane *plane) {
    const Region *region = ray->region;
    double stray = 0, side = INFINITY;
    bool is_simple = found->is_simple && plane->below != plane->above;
    for (int k = 0; k < found->count; k++) {
        stray = fmax(stray, fabs(height_above(plane, found->points[k])));
    }
    for (int corner = 0; corner < CORNERS; corner++) {
        const size_t material = found->materials[corner];
        is_simple &= material == plane->below || material == plane->above;
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        side = region->varies[axis] ? fmin(side, bounds_extent(&region->box, axis)) : side;
    }
    if (!is_simple || stray > CURVED_STRAY * side) {
        return SURFACE_CREASED;
    }
    if (found->count == TRIANGLE_CORNERS || stray > FLAT_STRAY * side) {
        return SURFACE_CURVED;
    }
    return holds_in_middle(ray, plane, FLAT_STRAY * side)     ? SURFACE_FLAT
           : holds_in_middle(ray, plane, CURVED_STRAY * side) ? SURFACE_CURVED
                                                              : SURFACE_CREASED;
}

BoxPlane box_plane_fit(Ray *ray) {
    EdgeCrossings found = {.is_simple = true};
    for (int n = 0; n < CORNERS * AXES_3D; n++) {
        if (!(n / AXES_3D >> n % AXES_3D & 1)) {
            cross_edge(ray, n / AXES_3D, (Axis)(n % AXES_3D), &found);
        }
    }
    BoxPlane plane = {found.is_simple ? SURFACE_NONE : SURFACE_CREASED, .below = found.materials[0],
                      .above = found.materials[0]};
    if (!find_normal(&found, plane.normal)) {
        return plane;
    }
    for (int k = 0; k < found.count * AXES_3D; k++) {
        plane.point[k % AXES_3D] += found.points[k / AXES_3D][k % AXES_3D] / found.count;
    }
    find_materials(&found, &plane);
    plane.surface = classify(ray, &found, &plane);
    return plane;
}
