// An outline that is extruded with slanted sidewalls. At each height the solid holds the points
// whose signed distance from the outline's faces is less than the outset there. So a corner stays
// sharp where the faces move into it, and is rounded where they move away.
#include "geometry/extrusion.h"
#include "geometry/face_offset.h"
#include "geometry/outline.h"

enum { SECTION_STEPS = 32 }; // of a sidewall in a drawing

// In heights of the solid: a length that counts as none.
static const double TINY = 1e-9;
// Cosines between faces: they lie on one line; they bend so little that a plane stands for them.
static const double STRAIGHT = 1 - 1e-14, NEARLY_STRAIGHT = 0.99;

typedef struct {
    double slope, height;
    double drawn_at;            // above the solid's centre
    double low_edge, high_edge; // z of the domain's edges, past which the faces are upright
} Taper;

// Those of a crossing while a line is scanned.
enum { OF_OUTLINE, OF_MARGIN };

static double slanted_outset(const Solid *solid, double z) {
    const Taper *taper = solid->data;
    return taper->slope * (solid->offset[AXIS_Z] + taper->drawn_at - z);
}

static double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

// The heights between which the faces are slanted.
static double slant_end(const Solid *solid, Side side) {
    const Taper *taper = solid->data;
    return clamp(solid->offset[AXIS_Z] + (side == SIDE_LOW ? -0.5 : 0.5) * taper->height,
                 taper->low_edge, taper->high_edge);
}

// How far the faces lie outside the outline at a height.
static double outset_at(const Solid *solid, double z) {
    return slanted_outset(solid, clamp(z, slant_end(solid, SIDE_LOW), slant_end(solid, SIDE_HIGH)));
}

static double slope_at(const Solid *solid, double z) {
    const Taper *taper = solid->data;
    return z >= taper->low_edge && z <= taper->high_edge ? taper->slope : 0;
}

// In the outline's coordinates.
static PlaneVector in_plane(const Solid *solid, const double point[AXES_3D]) {
    return (PlaneVector){point[AXIS_X] - solid->offset[AXIS_X],
                         point[AXIS_Y] - solid->offset[AXIS_Y]};
}

// The point is moved off any face that it lies on, so that the direction has the right sign.
static FaceDistance distance_at(const Solid *solid, const double point[AXES_3D]) {
    const double nudge = TINY * ((const Taper *)solid->data)->height;
    const PlaneVector at = in_plane(solid, point);
    return face_distance(solid->outline, (PlaneVector){at.x + nudge, at.y + 1.37 * nudge});
}

static bool spans(const Solid *solid, double z) {
    return z >= solid->bounds.from[AXIS_Z] && z <= solid->bounds.to[AXIS_Z];
}

static bool contains(const Solid *solid, const double point[AXES_3D]) {
    return spans(solid, point[AXIS_Z]) &&
           face_distance(solid->outline, in_plane(solid, point)).distance <
               outset_at(solid, point[AXIS_Z]);
}

static Bounds grown(Bounds bounds, double margin) {
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        bounds.from[axis] -= margin;
        bounds.to[axis] += margin;
    }
    return bounds;
}

// From those of the outline, to those at the widest height.
static void grow_bounds(Solid *solid) {
    const Taper *taper = solid->data;
    solid->bounds = grown(solid->bounds,
                          fabs(taper->slope) * taper->height / 2 + taper->slope * taper->drawn_at);
}

static ShapeTraits traits(const Shape *shape, const double cell[AXES_3D]) {
    ShapeTraits traits = outline_traits(shape, cell);
    traits.axial = false;
    return traits;
}

static bool create(Solid *solid, const Shape *shape, SolidContext *context) {
    const double height = shape->size[AXIS_Z];
    const Taper taper = {shape->taper, height, shape->drawn_at * height,
                         context->edges.from[AXIS_Z], context->edges.to[AXIS_Z]};
    solid->data = pool_copy(&context->pool, &taper, 1, sizeof taper);
    if (!solid->data || !extrusion_create(solid, shape, context)) {
        return false;
    }
    grow_bounds(solid);
    return true;
}

// Along z it never merges with its periodic images.
static bool extend(Solid *solid, SolidContext *context, bool endless[AXES_3D]) {
    const Bounds given = solid->bounds;
    polygon_bounds(solid->outline, solid->offset, &solid->bounds);
    const bool within = extrusion_kind.extend(solid, context, endless);
    if (endless[AXIS_Z]) {
        endless[AXIS_Z] = false;
        solid->bounds.from[AXIS_Z] = given.from[AXIS_Z];
        solid->bounds.to[AXIS_Z] = given.to[AXIS_Z];
    }
    grow_bounds(solid);
    return within;
}

// The outline is kept as far around the box as a face can reach into it. The distance changes by
// no more than a point moves, which tells whether a sidewall may lie in the box.
static Cover clip(Solid *solid, const Bounds *box, SolidStore *store, bool varies[AXES_3D]) {
    const Taper *taper = solid->data;
    const double low = outset_at(solid, box->from[AXIS_Z]),
                 high = outset_at(solid, box->to[AXIS_Z]);
    const Bounds near = grown(*box, fmax(fabs(low), fabs(high)) + 1e3 * TINY * taper->height);
    polygon_bounds(solid->outline, solid->offset, &solid->bounds);
    const Cover cover = extrusion_clip(solid, &near, store, varies);
    grow_bounds(solid);
    if (!varies[AXIS_X]) {
        return cover;
    }
    const double middle[AXES_3D] = {bounds_middle(box, AXIS_X), bounds_middle(box, AXIS_Y)};
    const FaceDistance nearest = distance_at(solid, middle);
    const double x = bounds_extent(box, AXIS_X), y = bounds_extent(box, AXIS_Y);
    const double radius = faces_straightness(solid->outline) > STRAIGHT
                              ? (fabs(nearest.outwards.x) * x + fabs(nearest.outwards.y) * y) / 2
                              : sqrt(x * x + y * y) / 2;
    if (nearest.distance - radius > fmax(low, high)) {
        return COVER_OUTSIDE;
    }
    const bool has_wall = nearest.distance + radius >= fmin(low, high);
    varies[AXIS_X] = varies[AXIS_Y] = has_wall;
    varies[AXIS_Z] |= has_wall;
    return varies[AXIS_Z] ? COVER_CUT : COVER_INSIDE;
}

static Crossing crossing_of(FaceHit hit, double slope) {
    return (Crossing){hit.share, .normal = {hit.outwards.x, hit.outwards.y, slope}};
}

static void cast_course(const Solid *solid, const double from[AXES_3D], Course course, double slope,
                        Crossings *crossings) {
    Face face;
    FaceHit hits[MOST_FACE_HITS];
    for (size_t k = 0; k < solid->outline.count; k++) {
        const int count = face_seen_from(solid->outline, k, in_plane(solid, from), &face)
                              ? face_hits(&face, &course, hits)
                              : 0;
        for (int n = 0; n < count; n++) {
            if (hits[n].share >= 0 && hits[n].share <= 1) {
                crossings_add(crossings, crossing_of(hits[n], slope));
            }
        }
    }
}

static void cast(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                 Crossings *crossings) {
    const Taper *taper = solid->data;
    const PlaneVector way = {to[AXIS_X] - from[AXIS_X], to[AXIS_Y] - from[AXIS_Y]};
    const double rise = to[AXIS_Z] - from[AXIS_Z];
    cast_course(solid, from,
                (Course){way, slanted_outset(solid, from[AXIS_Z]), -taper->slope * rise},
                taper->slope, crossings);
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        const double end = slant_end(solid, side), outwards = side == SIDE_LOW ? -1 : 1;
        const double cap = side == SIDE_LOW ? solid->bounds.from[AXIS_Z] : solid->bounds.to[AXIS_Z];
        if (outwards * (cap - end) > TINY * taper->height &&
            (outwards * (from[AXIS_Z] - end) > 0 || outwards * (to[AXIS_Z] - end) > 0)) {
            cast_course(solid, from, (Course){way, outset_at(solid, end), 0}, 0, crossings);
        }
        if (rise != 0) {
            crossings_add(crossings, (Crossing){(cap - from[AXIS_Z]) / rise, .normal = {0, 0, 1}});
        }
    }
}

// The solid is widest at one end, and a line along z leaves it once on the way to the other.
static void scan_upwards(const Solid *solid, const double point[AXES_3D], Crossings *crossings) {
    const Taper *taper = solid->data;
    const FaceDistance nearest = distance_at(solid, point);
    const double low = outset_at(solid, -INFINITY), high = outset_at(solid, INFINITY);
    if (nearest.distance >= fmax(low, high)) {
        return;
    }
    Crossing ends[] = {{solid->bounds.from[AXIS_Z], {0, 0, 1}, .winding = 1},
                       {solid->bounds.to[AXIS_Z], {0, 0, 1}, .winding = -1}};
    if (nearest.distance > fmin(low, high)) {
        Crossing *wall = &ends[taper->slope > 0];
        *wall =
            (Crossing){solid->offset[AXIS_Z] + taper->drawn_at - nearest.distance / taper->slope,
                       {nearest.outwards.x, nearest.outwards.y, taper->slope},
                       .winding = wall->winding};
    }
    crossings_add(crossings, ends[0]);
    crossings_add(crossings, ends[1]);
}

// A face's margin is the points within the outset of it. That is convex, so a line enters it once.
static void scan_margin(const Face *face, const Course *course, double slope,
                        Crossings *crossings) {
    FaceHit hits[MOST_FACE_HITS];
    const int count = face_hits(face, course, hits);
    int ends[2] = {0, 0};
    for (int k = 1; k < count; k++) {
        ends[0] = hits[k].share < hits[ends[0]].share ? k : ends[0];
        ends[1] = hits[k].share > hits[ends[1]].share ? k : ends[1];
    }
    for (int k = 0; k < 2 && ends[0] != ends[1]; k++) {
        Crossing crossing = crossing_of(hits[ends[k]], slope);
        crossing.winding = k == 0 ? 1 : -1;
        crossing.solid = OF_MARGIN;
        crossings_add(crossings, crossing);
    }
}

// Replaces the crossings from `first` on by those of the outline with its margins added, or taken
// away.
static void combine(Crossings *crossings, size_t first, bool adds, double shift) {
    Crossing *items = crossings->list.items + first;
    const size_t count = crossings->list.count - first;
    crossings_sort(&(Crossings){.list = {items, count, count}});
    int windings[2] = {0, 0};
    bool was_inside = false;
    crossings->list.count = first;
    for (size_t k = 0; k < count; k++) {
        Crossing crossing = items[k];
        windings[crossing.solid] += crossing.winding;
        const bool inside = windings[OF_MARGIN] != 0 ? adds : windings[OF_OUTLINE] != 0;
        if (inside != was_inside) {
            crossing.at += shift;
            crossing.winding = inside ? 1 : -1;
            crossings->list.items[crossings->list.count++] = crossing;
        }
        was_inside = inside;
    }
}

static void scan(const Solid *solid, Axis along, const double point[AXES_3D],
                 Crossings *crossings) {
    if (along == AXIS_Z) {
        scan_upwards(solid, point, crossings);
        return;
    }
    if (!spans(solid, point[AXIS_Z])) {
        return;
    }
    const Taper *taper = solid->data;
    const double outset = outset_at(solid, point[AXIS_Z]);
    const double line = point[other_axis(along)] - solid->offset[other_axis(along)];
    const PlaneVector start = {along == AXIS_X ? 0 : line, along == AXIS_X ? line : 0};
    const Course course = {{along == AXIS_X, along == AXIS_Y},
                           copysign(fmax(fabs(outset), TINY * taper->height), outset),
                           0};
    const size_t first = crossings->list.count;
    polygon_scan(solid->outline, along, line, 0, crossings);
    Face face;
    for (size_t k = 0; k < solid->outline.count; k++) {
        const double a = polygon_vertex(solid->outline, k)->at[other_axis(along)] - line;
        const double b = polygon_next(solid->outline, k)->at[other_axis(along)] - line;
        const double reach = fabs(course.distance);
        if ((a < reach || b < reach) && (a > -reach || b > -reach) &&
            face_seen_from(solid->outline, k, start, &face)) {
            scan_margin(&face, &course, slope_at(solid, point[AXIS_Z]), crossings);
        }
    }
    if (crossings->list.count > first) {
        combine(crossings, first, course.distance > 0, solid->offset[along]);
    }
}

// Across x or y it is rectangles that rise from the widest end, each narrower and taller.
static bool section(const Solid *solid, const Shape *shape, Axis normal, double position,
                    FlatShapes *cuts) {
    if (normal == AXIS_Z) {
        Shape level = *shape;
        level.outset = outset_at(solid, position);
        return LIST_PUSH(cuts, level);
    }
    const double rise = copysign(shape->size[AXIS_Z], shape->taper);
    const double base = shape->center[AXIS_Z] - rise / 2;
    Shape rectangle = flat_shape(shape, normal, SHAPE_RECTANGLE);
    Crossings crossings = {0};
    for (int step = 0; step < SECTION_STEPS; step++) {
        crossings.list.count = 0;
        scan(solid, other_axis(normal),
             (const double[]){position, position, base + rise * (step + 0.5) / SECTION_STEPS},
             &crossings);
        rectangle.size[AXIS_Y] = fabs(rise) * (step + 1) / SECTION_STEPS;
        rectangle.center[AXIS_Y] = base + rise * (step + 1) / SECTION_STEPS / 2;
        double from, to;
        for (size_t next = 0; crossings_next_span(&crossings, &next, &from, &to);) {
            rectangle.center[AXIS_X] = (from + to) / 2;
            rectangle.size[AXIS_X] = to - from;
            crossings.failed |= !LIST_PUSH(cuts, rectangle);
        }
    }
    LIST_FREE(&crossings.list);
    return !crossings.failed;
}

static void normal_near(const Solid *solid, const SiteBox *site, double normal[AXES_3D]) {
    const FaceDistance nearest = distance_at(solid, site->at);
    const double z = site->at[AXIS_Z], half = site->width[AXIS_Z] / 2;
    const bool has_cap =
        fabs(z - solid->bounds.from[AXIS_Z]) < half || fabs(z - solid->bounds.to[AXIS_Z]) < half;
    const bool has_wall =
        fabs(nearest.distance - outset_at(solid, z)) <
        site->width[AXIS_X] + site->width[AXIS_Y] + fabs(slope_at(solid, z)) * half;
    normal[AXIS_X] = has_wall ? nearest.outwards.x : 0;
    normal[AXIS_Y] = has_wall ? nearest.outwards.y : 0;
    normal[AXIS_Z] = has_wall ? slope_at(solid, z) : has_cap;
}

// The share of a box in which a function is negative that has this value in the middle, and rises
// by so much along each side. No rise is taken as 0, since the sum is divided by all three.
static double share_below_plane(double middle, const double rises[AXES_3D]) {
    const double least = 1e-4 * (fabs(rises[0]) + fabs(rises[1]) + fabs(rises[2]));
    const double a = fmax(fabs(rises[0]), least), b = fmax(fabs(rises[1]), least),
                 c = fmax(fabs(rises[2]), least);
    double sum = 0;
    for (int corner = 0; corner < 1 << AXES_3D; corner++) {
        const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
        const double depth = fmax((0.5 - i) * a + (0.5 - j) * b + (0.5 - k) * c - fabs(middle), 0);
        sum += ((i + j + k) % 2 ? -1 : 1) * depth * depth * depth;
    }
    return middle > 0 ? sum / (6 * a * b * c) : 1 - sum / (6 * a * b * c);
}

// For one sidewall, which is taken as the plane of its mean distance at four Gauss points.
static double fill(const Solid *solid, const Bounds *box, const SiteBox *site) {
    (void)site;
    const Taper *taper = solid->data;
    if (box->from[AXIS_Z] < slant_end(solid, SIDE_LOW) ||
        box->to[AXIS_Z] > slant_end(solid, SIDE_HIGH) ||
        faces_straightness(solid->outline) < NEARLY_STRAIGHT) {
        return -1;
    }
    double middle = -outset_at(solid, bounds_middle(box, AXIS_Z));
    double rises[AXES_3D] = {[AXIS_Z] = taper->slope * bounds_extent(box, AXIS_Z)};
    for (int k = 0; k < 4; k++) {
        double point[AXES_3D] = {0};
        for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
            point[axis] = bounds_middle(box, axis) +
                          (k >> axis & 1 ? 1 : -1) * bounds_extent(box, axis) / sqrt(12);
        }
        const FaceDistance nearest = distance_at(solid, point);
        middle += nearest.distance / 4;
        rises[AXIS_X] += nearest.outwards.x * bounds_extent(box, AXIS_X) / 4;
        rises[AXIS_Y] += nearest.outwards.y * bounds_extent(box, AXIS_Y) / 4;
    }
    return isfinite(middle) ? share_below_plane(middle, rises) : -1;
}

const SolidKind tapered_kind = {.extruded = true,
                                .traits = traits,
                                .widen = outline_widen,
                                .create = create,
                                .extend = extend,
                                .clip = clip,
                                .contains = contains,
                                .scan = scan,
                                .cast = cast,
                                .section = section,
                                .vertex = extrusion_vertex,
                                .normal = normal_near,
                                .fill = fill};
