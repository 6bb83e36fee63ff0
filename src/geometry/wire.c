#include "geometry/wire.h"

// A thick wire's least radius, in diagonals of the cells across it.
static const double THICK_RADIUS = 0.65;
enum { THICKNESS_SAMPLES = 8 };

// Its points count from the solid's offset.
typedef struct {
    const double *points;
    size_t segments;
    double radius;
} Wire;

// A stretch of a line, with the surface's normals at its ends.
typedef struct {
    Crossing ends[SIDE_COUNT];
} Chord;

static double dot(const double a[AXES_3D], const double b[AXES_3D]) {
    return a[AXIS_X] * b[AXIS_X] + a[AXIS_Y] * b[AXIS_Y] + a[AXIS_Z] * b[AXIS_Z];
}

static WireSegment segment_of(const double *points, const double offset[AXES_3D]) {
    WireSegment segment;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        segment.from[axis] = points[axis] + offset[axis];
        segment.to[axis] = points[AXES_3D + axis] + offset[axis];
        segment.way[axis] = points[AXES_3D + axis] - points[axis];
    }
    segment.length = sqrt(dot(segment.way, segment.way));
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        segment.way[axis] /= segment.length;
    }
    return segment;
}

WireSegment wire_segment(const Solid *copy, size_t k) {
    const Wire *wire = copy->data;
    return segment_of(wire->points + AXES_3D * k, copy->offset);
}

double segment_along(const WireSegment *segment, const double point[AXES_3D]) {
    double along = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        along += (point[axis] - segment->from[axis]) * segment->way[axis];
    }
    return along;
}

static double distance_from(const WireSegment *segment, double along, const double point[AXES_3D]) {
    double gap[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        gap[axis] = point[axis] - segment->from[axis] - along * segment->way[axis];
    }
    return sqrt(dot(gap, gap));
}

double segment_distance(const WireSegment *segment, const double point[AXES_3D]) {
    const double along = fmin(fmax(segment_along(segment, point), 0), segment->length);
    return distance_from(segment, along, point);
}

bool wire_is_thick(const Shape *wire, const Grid *grid) {
    bool thick = true;
    for (size_t n = 0; n < THICKNESS_SAMPLES * wire_segment_count(wire) && thick; n++) {
        const WireSegment segment =
            segment_of(wire->points.values + AXES_3D * (n / THICKNESS_SAMPLES), wire->center);
        double point[AXES_3D], diagonal = 0;
        point_between(segment.from, segment.to,
                      ((double)(n % THICKNESS_SAMPLES) + 0.5) / THICKNESS_SAMPLES, point);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            diagonal +=
                (1 - pow(segment.way[axis], 2)) * pow(grid_cell_at(grid, axis, point[axis]), 2);
        }
        thick = wire->radius >= THICK_RADIUS * sqrt(diagonal);
    }
    return thick;
}

static ShapeTraits traits(const Shape *shape, const double cell[AXES_3D]) {
    const WireSegment first = segment_of(shape->points.values, shape->center);
    double widest = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const bool is_along = wire_segment_count(shape) == 1 && fabs(first.way[axis]) == 1;
        widest = fmax(widest, is_along ? 0 : cell[axis]);
    }
    return (ShapeTraits){
        .thickness = 2 * shape->radius, .radius = shape->radius, .cell = widest, .curved = true};
}

// A thick wire leaves no gap as it is.
static void widen(Shape *shape, const double cell[AXES_3D]) {
    (void)shape;
    (void)cell;
}

static bool create(Solid *solid, const Shape *shape, SolidContext *context) {
    const Wire wire = {shape->points.values, wire_segment_count(shape), shape->radius};
    solid->bounds = (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t k = 0; k < shape->points.count; k++) {
        const size_t axis = k % AXES_3D;
        solid->bounds.from[axis] = fmin(solid->bounds.from[axis], wire.points[k] - wire.radius);
        solid->bounds.to[axis] = fmax(solid->bounds.to[axis], wire.points[k] + wire.radius);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        solid_move(solid, axis, shape->center[axis]);
    }
    solid->data = pool_copy(&context->pool, &wire, 1, sizeof wire);
    return solid->data != NULL;
}

// An end at an edge of the domain goes on in its own direction.
static bool extend(Solid *solid, SolidContext *context, bool endless[AXES_3D]) {
    Wire wire = *(const Wire *)solid->data;
    const Grid *grid = context->grid;
    const bool within = bounds_overlap(&solid->bounds, &context->edges);
    double *points =
        pool_copy(&context->pool, wire.points, AXES_3D * (wire.segments + 1), sizeof(double));
    for (Side side = SIDE_LOW; side < SIDE_COUNT && points; side++) {
        const WireSegment last = wire_segment(solid, side * (wire.segments - 1));
        const double *end = side == SIDE_LOW ? last.from : last.to;
        double reach = 0;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const bool leaves = bounds_clamp(&context->edges, axis, end[axis]) != end[axis];
            const double depth =
                (double)(grid_layer_cells(grid, axis) + 4) * axis_largest_cell(grid, axis);
            reach = fmax(reach,
                         leaves && fabs(last.way[axis]) > 0.1 ? depth / fabs(last.way[axis]) : 0);
        }
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const double move = (side == SIDE_LOW ? -reach : reach) * last.way[axis];
            points[AXES_3D * side * wire.segments + axis] += move;
            solid->bounds.from[axis] =
                fmin(solid->bounds.from[axis], end[axis] + move - wire.radius);
            solid->bounds.to[axis] = fmax(solid->bounds.to[axis], end[axis] + move + wire.radius);
        }
    }
    wire.points = points;
    const Wire *continued = points ? pool_copy(&context->pool, &wire, 1, sizeof wire) : NULL;
    solid->data = continued ? continued : solid->data;
    context->store.failed |= !continued;
    memset(endless, 0, AXES_3D * sizeof *endless);
    return within;
}

// Negative inside. It never overstates how far the surface is.
static double depth_outside(const Solid *solid, const double point[AXES_3D]) {
    const Wire *wire = solid->data;
    double least = INFINITY;
    for (size_t k = 0; k < wire->segments; k++) {
        const WireSegment segment = wire_segment(solid, k);
        const double along = segment_along(&segment, point);
        least = fmin(least, fmax(distance_from(&segment, along, point) - wire->radius,
                                 fmax(-along, along - segment.length)));
        least = k > 0 ? fmin(least, distance_from(&segment, 0, point) - wire->radius) : least;
    }
    return least;
}

static Cover clip(Solid *solid, const Bounds *box, SolidStore *store, bool varies[AXES_3D]) {
    (void)store;
    const SiteBox middle = middle_box(box);
    const double reach = sqrt(dot(middle.width, middle.width)) / 2;
    const double depth = depth_outside(solid, middle.at);
    varies[AXIS_X] = varies[AXIS_Y] = varies[AXIS_Z] = true;
    return depth >= reach ? COVER_OUTSIDE : depth <= -reach ? COVER_INSIDE : COVER_CUT;
}

static bool contains(const Solid *solid, const double point[AXES_3D]) {
    return depth_outside(solid, point) < 0;
}

// Where |start + t step| < radius.
static Chord chord_within(const double start[AXES_3D], const double step[AXES_3D], double radius) {
    const double a = dot(step, step), b = dot(start, step), c = dot(start, start) - radius * radius;
    if (a < 1e-24 * radius * radius && c < 0) {
        return (Chord){{{.at = -INFINITY}, {.at = INFINITY}}};
    }
    Chord chord = {0};
    for (Side side = SIDE_LOW; side < SIDE_COUNT && b * b > a * c; side++) {
        Crossing *end = &chord.ends[side];
        end->at = ((side == SIDE_LOW ? -1 : 1) * sqrt(b * b - a * c) - b) / a;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            end->normal[axis] = start[axis] + end->at * step[axis];
        }
    }
    return chord;
}

// `start` counts from the segment's own.
static Chord cylinder_chord(const WireSegment *segment, double radius, const double start[AXES_3D],
                            const double step[AXES_3D]) {
    const double along = dot(start, segment->way), rate = dot(step, segment->way);
    double start_across[AXES_3D], step_across[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        start_across[axis] = start[axis] - along * segment->way[axis];
        step_across[axis] = step[axis] - rate * segment->way[axis];
    }
    if (rate == 0 && (along <= 0 || along >= segment->length)) {
        return (Chord){0};
    }
    Chord chord = chord_within(start_across, step_across, radius);
    for (Side side = SIDE_LOW; side < SIDE_COUNT && rate != 0; side++) {
        const double cap = (((side == SIDE_HIGH) == (rate > 0)) * segment->length - along) / rate;
        if ((cap > chord.ends[side].at) == (side == SIDE_LOW)) {
            chord.ends[side].at = cap;
            memcpy(chord.ends[side].normal, segment->way, sizeof segment->way);
        }
    }
    return chord;
}

static void add_chord(Chord chord, double origin, double unit, Crossings *crossings) {
    for (Side side = SIDE_LOW;
         side < SIDE_COUNT && chord.ends[SIDE_LOW].at < chord.ends[SIDE_HIGH].at; side++) {
        Crossing crossing = chord.ends[side];
        crossing.at = origin + unit * crossing.at;
        crossing.winding = side == SIDE_LOW ? 1 : -1;
        crossings_add(crossings, crossing);
    }
}

// Those of the line from + t step, at origin + unit t.
static void add_crossings(const Solid *solid, const double from[AXES_3D],
                          const double step[AXES_3D], double origin, double unit,
                          Crossings *crossings) {
    const Wire *wire = solid->data;
    for (size_t k = 0; k < wire->segments; k++) {
        const WireSegment segment = wire_segment(solid, k);
        double start[AXES_3D];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            start[axis] = from[axis] - segment.from[axis];
        }
        add_chord(cylinder_chord(&segment, wire->radius, start, step), origin, unit, crossings);
        if (k > 0) {
            add_chord(chord_within(start, step, wire->radius), origin, unit, crossings);
        }
    }
}

static void scan(const Solid *solid, Axis along, const double point[AXES_3D],
                 Crossings *crossings) {
    double step[AXES_3D] = {0};
    step[along] = ((const Wire *)solid->data)->radius;
    add_crossings(solid, point, step, point[along], step[along], crossings);
}

static void cast(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                 Crossings *crossings) {
    const double step[] = {to[AXIS_X] - from[AXIS_X], to[AXIS_Y] - from[AXIS_Y],
                           to[AXIS_Z] - from[AXIS_Z]};
    add_crossings(solid, from, step, 0, 1, crossings);
}

// Pictures project a wire onto the slice instead: see render/draw_wires.c.
static bool section(const Solid *solid, const Shape *shape, Axis normal, double position,
                    FlatShapes *cuts) {
    (void)solid;
    (void)shape;
    (void)normal;
    (void)position;
    (void)cuts;
    return true;
}

// The gradient of the depth.
static void normal_near(const Solid *solid, const SiteBox *site, double normal[AXES_3D]) {
    const double step = 1e-3 * ((const Wire *)solid->data)->radius;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        SiteBox ahead = *site, behind = *site;
        ahead.at[axis] += step;
        behind.at[axis] -= step;
        normal[axis] = (depth_outside(solid, ahead.at) - depth_outside(solid, behind.at)) / step;
    }
}

static double fill(const Solid *solid, const Bounds *box, const SiteBox *site) {
    (void)solid;
    (void)box;
    (void)site;
    return -1;
}

const SolidKind wire_kind = {.traits = traits,
                             .widen = widen,
                             .create = create,
                             .extend = extend,
                             .clip = clip,
                             .contains = contains,
                             .scan = scan,
                             .cast = cast,
                             .section = section,
                             .normal = normal_near,
                             .fill = fill};
