// A sphere. Where an edge of the domain cuts it, it goes on as a cylinder.
#include "geometry/solid.h"

enum { LINES = 4 }; // along each side of a box

// In cells: from here on, one normal serves a whole box.
static const double LARGE_RADIUS = 4;

// Its centre is the solid's offset.
typedef struct {
    double radius;
    Bounds edges;
} Sphere;

// Past an edge, a point counts as if it lay on it.
static double from_center(const Solid *solid, Axis axis, double at) {
    const Sphere *sphere = solid->data;
    return bounds_clamp(&sphere->edges, axis, at) - solid->offset[axis];
}

static ShapeTraits traits(const Shape *shape, const double cell[AXES_3D]) {
    const double x = cell[AXIS_X], y = cell[AXIS_Y], z = cell[AXIS_Z];
    return (ShapeTraits){.thickness = shape->size[AXIS_X],
                         .radius = shape->size[AXIS_X] / 2,
                         .cell = fmax(fmax(x, y), z),
                         .gapless = sqrt(x * x + y * y + z * z),
                         .curved = true,
                         .can_widen = true};
}

static void widen(Shape *shape, const double cell[AXES_3D]) {
    const double size = fmax(shape->size[AXIS_X], traits(shape, cell).gapless);
    shape->size[AXIS_X] = shape->size[AXIS_Y] = shape->size[AXIS_Z] = size;
}

static bool create(Solid *solid, const Shape *shape, SolidContext *context) {
    const double r = shape->size[AXIS_X] / 2;
    solid->bounds = (Bounds){{-r, -r, -r}, {r, r, r}};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        solid_move(solid, axis, shape->center[axis]);
    }
    solid->data = pool_copy(&context->pool, &(Sphere){r, context->edges}, 1, sizeof(Sphere));
    return solid->data != NULL;
}

static Cover clip(Solid *solid, const Bounds *box, SolidStore *store, bool varies[AXES_3D]) {
    (void)store;
    const Sphere *sphere = solid->data;
    double nearest = 0, farthest = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double low = from_center(solid, axis, box->from[axis]);
        const double high = from_center(solid, axis, box->to[axis]);
        const double near = low > 0 ? low : high < 0 ? high : 0, far = high > -low ? high : low;
        nearest += near * near;
        farthest += far * far;
        varies[axis] = true;
    }
    const double limit = sphere->radius * sphere->radius;
    return nearest >= limit ? COVER_OUTSIDE : farthest <= limit ? COVER_INSIDE : COVER_CUT;
}

// An end that lies past an edge has no end.
static double continued(const Bounds *edges, Axis axis, double end) {
    return end < edges->from[axis] ? -INFINITY : end > edges->to[axis] ? INFINITY : end;
}

static bool extend(Solid *solid, SolidContext *context, bool endless[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        solid->bounds.from[axis] = continued(&context->edges, axis, solid->bounds.from[axis]);
        solid->bounds.to[axis] = continued(&context->edges, axis, solid->bounds.to[axis]);
        endless[axis] = false;
    }
    return clip(solid, &context->edges, NULL, (bool[AXES_3D]){0}) != COVER_OUTSIDE;
}

// Finds the ends of the line along an axis that passes the centre at the squared distance `miss`.
// Returns half the chord's length.
static inline double chord(const Solid *solid, Axis along, double miss, double ends[SIDE_COUNT]) {
    const Sphere *sphere = solid->data;
    const double squared = sphere->radius * sphere->radius - miss;
    const double half = squared > 0 ? sqrt(squared) : 0;
    ends[SIDE_LOW] = continued(&sphere->edges, along, solid->offset[along] - half);
    ends[SIDE_HIGH] = continued(&sphere->edges, along, solid->offset[along] + half);
    return half;
}

static bool contains(const Solid *solid, const double point[AXES_3D]) {
    const double x = from_center(solid, AXIS_X, point[AXIS_X]);
    const double y = from_center(solid, AXIS_Y, point[AXIS_Y]);
    double ends[SIDE_COUNT];
    chord(solid, AXIS_Z, x * x + y * y, ends);
    return ends[SIDE_LOW] < point[AXIS_Z] && point[AXIS_Z] < ends[SIDE_HIGH];
}

static void scan(const Solid *solid, Axis along, const double point[AXES_3D],
                 Crossings *crossings) {
    const Axis b = next_axis(along), c = next_axis(b);
    const double u = from_center(solid, b, point[b]), v = from_center(solid, c, point[c]);
    double ends[SIDE_COUNT];
    const double half = chord(solid, along, u * u + v * v, ends);
    for (Side side = SIDE_LOW; side < SIDE_COUNT && half > 0; side++) {
        Crossing crossing = {ends[side], .winding = side == SIDE_LOW ? 1 : -1};
        crossing.normal[along] = -crossing.winding * half;
        crossing.normal[b] = u;
        crossing.normal[c] = v;
        crossings_add(crossings, crossing);
    }
}

static void cast(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                 Crossings *crossings) {
    const Sphere *sphere = solid->data;
    double start[AXES_3D], end[AXES_3D], a = 0, b = 0, c = -sphere->radius * sphere->radius;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        start[axis] = from_center(solid, axis, from[axis]);
        end[axis] = from_center(solid, axis, to[axis]);
        const double way = end[axis] - start[axis];
        a += way * way;
        b += way * start[axis];
        c += start[axis] * start[axis];
    }
    for (int sign = -1; sign <= 1 && b * b > a * c; sign += 2) {
        Crossing crossing = {.at = (sign * sqrt(b * b - a * c) - b) / a};
        point_between(start, end, crossing.at, crossing.normal);
        crossings_add(crossings, crossing);
    }
}

static bool section(const Solid *solid, const Shape *shape, Axis normal, double position,
                    FlatShapes *cuts) {
    const double radius = shape->size[AXIS_X] / 2, offset = position - solid->offset[normal];
    Shape circle = flat_shape(shape, normal, SHAPE_ELLIPSE);
    circle.size[AXIS_X] = circle.size[AXIS_Y] = 2 * sqrt((radius - offset) * (radius + offset));
    return !(circle.size[AXIS_X] > 0) || LIST_PUSH(cuts, circle);
}

// A site on an edge still sees the sphere, and the next one sees the cylinder.
static void normal_near(const Solid *solid, const SiteBox *site, double normal[AXES_3D]) {
    const Sphere *sphere = solid->data;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double at = site->at[axis], past = at - bounds_clamp(&sphere->edges, axis, at);
        normal[axis] = fabs(past) < site->width[axis] / 4 ? at - solid->offset[axis] : 0;
    }
}

static double fill_along(const Solid *solid, const Bounds *box, Axis along) {
    double squares[2][LINES], length = 0;
    Axis axis = along;
    for (int side = 0; side < 2; side++) {
        axis = next_axis(axis);
        for (int k = 0; k < LINES; k++) {
            const double at = box->from[axis] + (k + 0.5) / LINES * bounds_extent(box, axis);
            const double distance = from_center(solid, axis, at);
            squares[side][k] = distance * distance;
        }
    }
    for (int k = 0; k < LINES * LINES; k++) {
        double ends[SIDE_COUNT];
        chord(solid, along, squares[0][k / LINES] + squares[1][k % LINES], ends);
        length +=
            bounds_clamp(box, along, ends[SIDE_HIGH]) - bounds_clamp(box, along, ends[SIDE_LOW]);
    }
    return length / (LINES * LINES * bounds_extent(box, along));
}

static double fill(const Solid *solid, const Bounds *box, const SiteBox *site) {
    const Sphere *sphere = solid->data;
    double normal[AXES_3D], sum = 0, total = 0;
    normal_near(solid, site, normal);
    for (Axis along = AXIS_X; along < AXES_3D; along++) {
        if (sphere->radius < LARGE_RADIUS * site->width[along]) {
            return -1;
        }
        const double weight = line_weight(normal, along) - 2 * LEAST_LINE_WEIGHT;
        if (weight > 0) {
            sum += weight * fill_along(solid, box, along);
            total += weight;
        }
    }
    return sum / total;
}

const SolidKind sphere_kind = {.traits = traits,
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
