#include "geometry/box_facets.h"

#include "geometry/crossings.h"

// Along an axis with a smaller share of a plane's rise, the plane counts as level.
static const double LEAST_RISE = 1e-4;

void facets_add_face(BoxFacets *facets, const double normal[AXES_3D], double area) {
    facets->area += area;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double squared = normal_squared(normal, axis);
        facets->normal[axis] += area * copysign(sqrt(squared), normal[axis]);
        facets->facing[axis] += area * squared * squared;
    }
}

void facets_add_level(BoxFacets *facets, const Bounds *box, Axis axis, double at) {
    bool is_new = at > box->from[axis] && at < box->to[axis];
    for (int k = 0; k < facets->level_count[axis] && is_new; k++) {
        is_new = facets->levels[axis][k] != at;
    }
    if (is_new && facets->level_count[axis] == MOST_FACET_LEVELS) {
        facets->sampled = true;
    } else if (is_new) {
        facets->levels[axis][facets->level_count[axis]++] = at;
    }
}

// With the plane at height h over the lowest corner, and a rise r along each of D axes, the share
// is the sum over the corners of ±max(h - their rise, 0)^D / (D! ∏ r).
double box_share_below_plane(const Bounds *box, const double normal[AXES_3D],
                             const double point[AXES_3D]) {
    double rises[AXES_3D], total = 0, height = 0, divisor = 1, sum = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        total += fabs(normal[axis]) * bounds_extent(box, axis);
        height += normal[axis] * (point[axis] - bounds_middle(box, axis));
    }
    int count = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double rise = fabs(normal[axis]) * bounds_extent(box, axis);
        if (rise > LEAST_RISE * total) {
            rises[count++] = rise;
            height += rise / 2;
            divisor *= count * rise;
        }
    }
    for (int corner = 0; corner < 1 << count; corner++) {
        double above = height, term = 1;
        for (int k = 0; k < count; k++) {
            above -= corner >> k & 1 ? rises[k] : 0;
        }
        for (int k = 0; k < count; k++) {
            term *= (corner >> k & 1 ? -1 : 1) * fmax(above, 0);
        }
        sum += term;
    }
    return fmin(fmax(sum / divisor, 0), 1);
}
