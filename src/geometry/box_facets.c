#include "geometry/box_facets.h"

// Along an axis with a smaller share of a plane's rise, the plane counts as level.
static const double LEAST_RISE = 1e-4;
// Where the mean of the unit normals in a box is this long, one plane stands for the faces.
static const double NEARLY_FLAT = 0.99;
// m²: of a facet in a box that is flat, since it lies past an edge of the domain.
static const double LEAST_AREA = 1e-100;
// Of a box: how far within its corners they are looked at.
static const double CORNER_INSET = 1e-6;

// One step of the Sutherland-Hodgman algorithm. It keeps what lies on the plane.
static void cut_facet(Facet *facet, Axis axis, double at, double outwards) {
    bool reaches_past = false;
    for (int k = 0; k < facet->count; k++) {
        reaches_past |= outwards * (facet->corners[k].at[axis] - at) > 0;
    }
    MeshVertex kept[MOST_FACET_CORNERS];
    int count = 0;
    for (int k = 0; reaches_past && k < facet->count && count + 2 <= MOST_FACET_CORNERS; k++) {
        const double *a = facet->corners[k].at, *b = facet->corners[(k + 1) % facet->count].at;
        const double past_a = outwards * (a[axis] - at), past_b = outwards * (b[axis] - at);
        if (past_a <= 0) {
            kept[count++] = facet->corners[k];
        }
        if ((past_a <= 0) != (past_b <= 0)) {
            point_between(a, b, past_a / (past_a - past_b), kept[count].at);
            kept[count++].at[axis] = at;
        }
    }
    if (reaches_past) {
        memcpy(facet->corners, kept, (size_t)count * sizeof *kept);
        facet->count = count;
    }
}

void facet_clip(Facet *facet, const Bounds *box) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        cut_facet(facet, axis, box->from[axis], -1);
        cut_facet(facet, axis, box->to[axis], 1);
    }
}

void facets_add(BoxFacets *facets, const Facet *facet, const double normal[AXES_3D],
                const double offset[AXES_3D]) {
    double area = facet->count > 0 ? LEAST_AREA : 0;
    for (int k = 2; k < facet->count; k++) {
        const double *a = facet->corners[0].at, *b = facet->corners[k - 1].at,
                     *c = facet->corners[k].at;
        const MeshVertex part = area_vector(a, b, c);
        const double own = sqrt(vector_dot(part.at, part.at));
        area += own;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            facets->moment[axis] += own * ((a[axis] + b[axis] + c[axis]) / 3 + offset[axis]);
        }
    }
    facets->area += area;
    const double length = sqrt(vector_dot(normal, normal));
    for (Axis axis = AXIS_X; axis < AXES_3D && length > 0; axis++) {
        const double n = normal[axis] / length;
        facets->normal[axis] += area * n;
        facets->facing[axis] += area * n * n * n * n;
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

bool facets_are_flat(const BoxFacets *facets, const Bounds *box, double behind[AXES_3D],
                     double before[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double way =
            copysign(0.5 - CORNER_INSET, facets->normal[axis]) * bounds_extent(box, axis);
        behind[axis] = bounds_middle(box, axis) - way;
        before[axis] = bounds_middle(box, axis) + way;
    }
    return facets->sampled && normal_axis(facets->normal) == AXES_3D &&
           sqrt(vector_dot(facets->normal, facets->normal)) > NEARLY_FLAT * facets->area;
}

// With the plane at height h over the lowest corner, and a rise r along each of D axes, the share
// is the sum over the corners of ±max(h - their rise, 0)^D / (D! ∏ r).
double facets_fill(const BoxFacets *facets, const Bounds *box) {
    const double *normal = facets->normal;
    double rises[AXES_3D], total = 0, height = 0, divisor = 1, sum = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        total += fabs(normal[axis]) * bounds_extent(box, axis);
        height += normal[axis] * (facets->moment[axis] / facets->area - bounds_middle(box, axis));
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
    if (count == 0) {
        return height > 0;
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
