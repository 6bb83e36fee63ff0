#include "media/wire_ends.h"

#include "geometry/copies.h"
#include "geometry/gap.h"
#include "geometry/ray.h"
#include "grid/site.h"

// In cells: a gap this narrow may hold a source, so its sides must not draw back.
static const double NARROW_GAP = 1.5;
// In cells: things this close touch.
static const double TOUCH = 0.01;

typedef struct {
    const Geometry *geometry;
    const Solid *wire;
    Side side;
    double point[AXES_3D], outwards[AXES_3D];
    double cell;  // m: along the wire
    double reach; // m: within which it touches
} EndView;

static const Shape *shape_of(const EndView *view, const Solid *wire) {
    return &view->geometry->scenario->shapes[wire->shape];
}

// The periodic image of the end that lies nearest to a point.
static void image_near(const EndView *view, const double near[AXES_3D], double image[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double period = period_along(view->geometry->grid, axis);
        image[axis] = period > 0 ? near[axis] + remainder(view->point[axis] - near[axis], period)
                                 : view->point[axis];
    }
}

static double distance_to(const EndView *view, const double point[AXES_3D]) {
    double image[AXES_3D];
    image_near(view, point, image);
    return hypot(hypot(image[AXIS_X] - point[AXIS_X], image[AXIS_Y] - point[AXIS_Y]),
                 image[AXIS_Z] - point[AXIS_Z]);
}

// The nearest terminal that the end touches.
static bool find_terminal(const EndView *view, WireEnd *end) {
    const Scenario *scenario = view->geometry->scenario;
    const Grid *grid = view->geometry->grid;
    double nearest = view->reach;
    for (size_t n = 0; n < SIDE_COUNT * scenario->element_count; n++) {
        const LumpedElement *element = &scenario->elements[n / SIDE_COUNT];
        const bool is_to = n % SIDE_COUNT, is_high = is_to == (element_sign(element) > 0);
        const double *terminal = is_to ? element->to : element->from;
        if (distance_to(view, terminal) > nearest) {
            continue;
        }
        Gap gap;
        if (!gap_find(view->geometry, element, &gap)) {
            return false;
        }
        double node[AXES_3D];
        edge_end(grid,
                 site_in_box(&gap.sites, gap.slot, is_high * (box_site_count(&gap.sites) - 1)),
                 (Side)is_high, node);
        nearest = distance_to(view, terminal);
        end->kind = END_TERMINAL;
        end->axis = element->axis;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const double period = period_along(grid, axis), at = view->point[axis];
            const double image = period > 0 ? at + remainder(node[axis] - at, period) : node[axis];
            end->line[axis] = (int32_t)lround(grid_line(grid, axis, image));
        }
    }
    return true;
}

// Of its own wire, what lies within three cells along it does not count.
static bool meets_wire(const EndView *view, const Solid *other) {
    const Shape *shape = shape_of(view, other);
    const size_t count = wire_segment_count(shape);
    const double own = other == view->wire ? 3 * view->cell : -1;
    double passed = 0;
    for (size_t n = 0; n < count; n++) {
        const WireSegment segment = wire_segment(other, view->side == SIDE_LOW ? n : count - 1 - n);
        double middle[AXES_3D], image[AXES_3D];
        point_between(segment.from, segment.to, 0.5, middle);
        image_near(view, middle, image);
        if (passed > own && segment_distance(&segment, image) <= view->reach + shape->radius) {
            return true;
        }
        passed += segment.length;
    }
    const WireSegment first = wire_segment(other, 0), last = wire_segment(other, count - 1);
    bool near = false;
    for (Side side = SIDE_LOW; side < SIDE_COUNT && passed > own; side++) {
        near |=
            (other != view->wire || side != view->side) &&
            distance_to(view, side == SIDE_LOW ? first.from : last.to) < NARROW_GAP * view->cell;
    }
    return near;
}

static bool is_held(const EndView *view) {
    const Geometry *geometry = view->geometry;
    const Grid *grid = geometry->grid;
    bool held = false;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Side side = view->outwards[axis] > 0 ? SIDE_HIGH : SIDE_LOW;
        const double room = side_is_wall(grid, axis, side) ? NARROW_GAP * view->cell : 0;
        const double ahead = view->point[axis] + room * view->outwards[axis];
        held |= view->outwards[axis] != 0 &&
                bounds_clamp(&geometry->context.edges, axis, ahead) != ahead;
    }
    const Bounds around = bounds_around(grid, view->point, view->point, TOUCH);
    for (size_t k = 0; k < geometry->films.count && !held; k++) {
        held = bounds_overlap(&geometry->films.items[k].bounds, &around);
    }
    for (size_t k = 0; k < geometry->wires.count && !held; k++) {
        held = meets_wire(view, &geometry->wires.items[k]);
    }
    return held;
}

// Whether a conductor lies between the end, less its reach, and so far ahead of it.
static bool has_metal_within(const EndView *view, Ray *ray, double ahead) {
    double from[AXES_3D], to[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        from[axis] = view->point[axis] - view->reach * view->outwards[axis];
        to[axis] = view->point[axis] + ahead * view->outwards[axis];
    }
    return !ray_is_clear(ray, from, to);
}

bool wire_end_find(const Geometry *geometry, const Solid *wire, Side side, WireEnd *end) {
    EndView view = {geometry, wire, .side = side};
    const Shape *shape = shape_of(&view, wire);
    const WireSegment last = wire_segment(wire, side * (wire_segment_count(shape) - 1));
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        view.point[axis] = side == SIDE_LOW ? last.from[axis] : last.to[axis];
        view.outwards[axis] = side == SIDE_LOW ? -last.way[axis] : last.way[axis];
        view.cell += pow(last.way[axis], 2) * grid_cell_at(geometry->grid, axis, view.point[axis]);
    }
    view.reach = fmax(fmin(shape->radius, view.cell / 4), TOUCH * view.cell);
    *end = (WireEnd){END_FREE, .axis = AXES_3D};
    if (!find_terminal(&view, end)) {
        return false;
    }
    const Region all = region_of_geometry(geometry);
    Ray ray = {geometry, .region = &all};
    if (end->kind != END_TERMINAL) {
        end->kind = has_metal_within(&view, &ray, view.reach) ? END_METAL
                    : is_held(&view) || has_metal_within(&view, &ray, NARROW_GAP * view.cell)
                        ? END_HELD
                        : END_FREE;
    }
    return ray_close(&ray);
}
