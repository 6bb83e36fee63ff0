#include "media/wire_path.h"

#include "geometry/copies.h"
#include "geometry/region.h"
#include "media/wire_ends.h"
#include "media/wire_radius.h"

// In cells: how far the path is traced past an end before it is trimmed.
static const double OVERSHOOT = 2.5;
// A wire is followed through this many periods on either side of the domain.
static const double MOST_PERIODS = 64;
// Fitted to NEC-2's dipoles. The charge on a path's last node makes it seem longer, by z / (z + z0)
// times these shares of the cell along it and of breadth_across. That on a true wire's cap does so
// by a share of its radius.
static const double OVERHANG_Z0 = 1.55, OVERHANG_OF_CELL = 0.47, OVERHANG_OF_BREADTH = 1.16;
static const double CAP_OVERHANG = 0.2;
// A staircase along the diagonal of a cube keeps this much more ln(1 / radius) in its inductance
// than in its capacitance, for each unit of its cells' impedance.
static const double SPIRAL_EXCESS = 0.3;

typedef struct {
    const Geometry *geometry;
    const Solid *wire;
    const Shape *shape;
    WireEnd ends[SIDE_COUNT];
    WirePath *path;
    double length; // m: of the segments so far
    double excess; // m: by which their path is electrically longer
} Tracer;

double breadth_across(const Grid *grid, Place place, Axis axis) {
    return 1 / (sqrt(2) * hypot(1 / place_width(grid, place, next_axis(axis)),
                                1 / place_width(grid, place, next_axis(next_axis(axis)))));
}

static void cells_about(const Grid *grid, Place place, double cell[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        cell[axis] = place_width(grid, place, axis);
    }
}

// Cuts the stretch of a segment's line down to what lies near the domain.
static void clip_stretch(const Grid *grid, const WireSegment *segment, double stretch[SIDE_COUNT]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double margin =
            fmax(MOST_PERIODS * period_along(grid, axis), axis_largest_cell(grid, axis));
        const double low = grid->from[axis] - margin - segment->from[axis];
        const double high = grid->to[axis] + margin - segment->from[axis];
        const double way = segment->way[axis];
        if (way != 0) {
            stretch[SIDE_LOW] = fmax(stretch[SIDE_LOW], fmin(low / way, high / way));
            stretch[SIDE_HIGH] = fmin(stretch[SIDE_HIGH], fmax(low / way, high / way));
        } else if (low > 0 || high < 0) {
            stretch[SIDE_HIGH] = -INFINITY;
        }
    }
}

static Place node_along(const Grid *grid, const WireSegment *segment, double along) {
    Place node;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double at = along == segment->length
                              ? segment->to[axis]
                              : segment->from[axis] + along * segment->way[axis];
        node.at[axis] = 2 * (int32_t)lround(grid_line(grid, axis, at));
    }
    return node;
}

// The axis along which the segment first leaves a node's box, on its way to the goal. Ties go so
// that the path meets a terminal in line with its gap.
static Axis next_step_axis(const Tracer *tracer, const WireSegment *segment, Place node,
                           Place goal) {
    const Grid *grid = tracer->geometry->grid;
    const double tie = GRID_TOLERANCE * grid_smallest_cell(grid);
    Axis first = AXES_3D;
    double soonest = INFINITY;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int sign = goal.at[axis] > node.at[axis] ? 1 : -1;
        const double side = grid_line_position(grid, axis, (node.at[axis] + sign) / 2.0);
        const int delay =
            (axis == tracer->ends[SIDE_HIGH].axis) - (axis == tracer->ends[SIDE_LOW].axis);
        const double when =
            4 * tie * delay +
            (segment->way[axis] != 0 ? (side - segment->from[axis]) / segment->way[axis] : 0);
        if (goal.at[axis] != node.at[axis] && when < soonest - tie) {
            first = axis;
            soonest = when;
        }
    }
    return first;
}

static bool walk(Tracer *tracer, const WireSegment *segment, Place node, Place goal) {
    const Grid *grid = tracer->geometry->grid;
    bool added = true;
    while (added && place_compare(node, goal) != 0) {
        const Axis axis = next_step_axis(tracer, segment, node, goal);
        WireStep step = {{node, place_shifted(node, axis, goal.at[axis] > node.at[axis] ? 2 : -2)},
                         axis,
                         .share = 1};
        double point[AXES_3D], cell[AXES_3D];
        memcpy(step.way, segment->way, sizeof step.way);
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            place_position(grid, step.nodes[side], point);
            step.along[side] = tracer->length + segment_along(segment, point);
        }
        cells_about(grid, step_edge(&step), cell);
        step.impedance = wire_impedance_for(tracer->shape->radius, step.way, cell);
        tracer->path->radius =
            fmin(tracer->path->radius, wire_radius_at(step.impedance, step.way, cell));
        added = LIST_PUSH(&tracer->path->steps, step);
        node = step.nodes[SIDE_HIGH];
    }
    return added;
}

// A piece that keeps one coordinate moves onto a line, which changes the lengths of its neighbours.
static void note_shift(Tracer *tracer, size_t k) {
    const Grid *grid = tracer->geometry->grid;
    const size_t count = wire_segment_count(tracer->shape);
    const WireSegment segment = wire_segment(tracer->wire, k);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double line = round(grid_line(grid, axis, segment.from[axis]));
        const double shift = grid_line_position(grid, axis, line) - segment.from[axis];
        if (fabs(segment.way[axis]) < GRID_TOLERANCE) {
            tracer->path->moved = fmax(tracer->path->moved, fabs(shift));
            tracer->excess += k > 0 ? shift * wire_segment(tracer->wire, k - 1).way[axis] : 0;
            tracer->excess -=
                k + 1 < count ? shift * wire_segment(tracer->wire, k + 1).way[axis] : 0;
        }
    }
}

static bool trace_segment(Tracer *tracer, size_t k) {
    const Grid *grid = tracer->geometry->grid;
    const WireSegment segment = wire_segment(tracer->wire, k);
    const WireEnd *ends[] = {k == 0 ? &tracer->ends[SIDE_LOW] : NULL,
                             k + 1 == wire_segment_count(tracer->shape) ? &tracer->ends[SIDE_HIGH]
                                                                        : NULL};
    double stretch[] = {0, segment.length};
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        if (ends[side] && (ends[side]->kind == END_FREE || ends[side]->kind == END_METAL)) {
            stretch[side] += (side == SIDE_LOW ? -1 : 1) * OVERSHOOT * grid_largest_cell(grid);
        }
    }
    clip_stretch(grid, &segment, stretch);
    bool traced = true;
    if (stretch[SIDE_LOW] < stretch[SIDE_HIGH]) {
        Place nodes[SIDE_COUNT];
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            nodes[side] = node_along(grid, &segment, stretch[side]);
            for (Axis axis = AXIS_X;
                 ends[side] && ends[side]->kind == END_TERMINAL && axis < AXES_3D; axis++) {
                nodes[side].at[axis] = 2 * ends[side]->line[axis];
            }
        }
        traced = walk(tracer, &segment, nodes[SIDE_LOW], nodes[SIDE_HIGH]);
        note_shift(tracer, k);
    }
    tracer->length += segment.length;
    return traced;
}

// Waves are slower on a staircase through all three axes than the time step lets media/wires.h
// cure. A line's impedance goes as ln(length / radius) - 1.
static double spiral_excess(const Tracer *tracer) {
    const WirePath *path = tracer->path;
    double excess = 0;
    for (size_t k = 0; k < path->steps.count; k++) {
        const WireStep *step = &path->steps.items[k];
        const double spiral =
            sqrt(sqrt(27) * fabs(step->way[AXIS_X] * step->way[AXIS_Y] * step->way[AXIS_Z]));
        const double length =
            fmin(step->along[SIDE_HIGH], tracer->length) - fmax(step->along[SIDE_LOW], 0);
        excess += SPIRAL_EXCESS * step->impedance * spiral * fmax(length, 0);
    }
    return excess / (2 * fmax(log(tracer->length / tracer->shape->radius) - 1, 1));
}

// Step n, counted from one end.
static WireStep *step_from(WirePath *path, Side side, size_t n) {
    return &path->steps.items[side == SIDE_LOW ? n : path->steps.count - 1 - n];
}

static void drop_steps(WirePath *path, Side side, size_t count) {
    path->steps.count -= count;
    if (side == SIDE_LOW && count > 0) {
        memmove(path->steps.items, path->steps.items + count, path->steps.count * sizeof(WireStep));
    }
}

// How far a node of a step lies past one end of the true wire.
static double past_end(const Tracer *tracer, Side end, const WireStep *step, Side node) {
    return end == SIDE_LOW ? -step->along[node] : step->along[node] - tracer->length;
}

// The steps that lie wholly past a place.
static size_t steps_past(const Tracer *tracer, Side side, double past) {
    size_t count = 0;
    while (count < tracer->path->steps.count &&
           past_end(tracer, side, step_from(tracer->path, side, count), (Side)!side) >= past) {
        count++;
    }
    return count;
}

// In metres.
static double node_overhang(const Grid *grid, const WireStep *last) {
    double length = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        length += pow(last->way[axis], 2) *
                  (OVERHANG_OF_CELL * place_width(grid, step_edge(last), axis) +
                   OVERHANG_OF_BREADTH * breadth_across(grid, step_edge(last), axis));
    }
    return length / step_staircase(last) * last->impedance / (last->impedance + OVERHANG_Z0);
}

static void trim_free_end(Tracer *tracer, Side side, double excess) {
    WirePath *path = tracer->path;
    const size_t beyond = steps_past(tracer, side, 0);
    if (beyond == path->steps.count) {
        path->steps.count = 0;
        return;
    }
    const WireStep *last = step_from(path, side, beyond);
    const double goal =
        CAP_OVERHANG * tracer->shape->radius - node_overhang(tracer->geometry->grid, last) - excess;
    drop_steps(path, side, steps_past(tracer, side, goal));
    if (path->steps.count > 0) {
        WireStep *tip = step_from(path, side, 0);
        const double inner = past_end(tracer, side, tip, (Side)!side),
                     outer = past_end(tracer, side, tip, side);
        tip->share = fmin(tip->share, (goal - inner) / fmax(outer - inner, goal - inner));
        tip->tip = side;
    }
}

static bool node_is_in_metal(const Geometry *geometry, const WireStep *step, Side side) {
    const Region all = region_of_geometry(geometry);
    double point[AXES_3D];
    place_position(geometry->grid, step->nodes[side], point);
    bool inside = false;
    for (int corner = 0; corner < 1 << AXES_3D && !inside; corner++) {
        double near[AXES_3D];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const double nudge = 1e-4 * place_width(geometry->grid, step->nodes[side], axis);
            near[axis] = point[axis] + (corner >> axis & 1 ? nudge : -nudge);
        }
        inside = shape_is_conductor(geometry, region_shape_at(&all, near));
    }
    return inside;
}

// It ends at the first node in metal, from a cell before its true end on; or else near that end.
static void trim_metal_end(Tracer *tracer, Side side) {
    WirePath *path = tracer->path;
    size_t count = steps_past(tracer, side, 0);
    for (size_t n = 0; n < path->steps.count; n++) {
        const WireStep *step = step_from(path, side, n);
        if (past_end(tracer, side, step, side) <
            -place_width(tracer->geometry->grid, step_edge(step), step->axis)) {
            break;
        }
        count = node_is_in_metal(tracer->geometry, step, side) ? n : count;
    }
    drop_steps(path, side, count);
}

// The side of the domain along an axis that a node lies on or past, or SIDE_COUNT.
static Side side_reached(const Grid *grid, Place node, Axis axis, int32_t margin) {
    return grid_is_periodic(grid, axis)                                  ? SIDE_COUNT
           : node.at[axis] <= -margin                                    ? SIDE_LOW
           : node.at[axis] >= 2 * grid_domain_cells(grid, axis) + margin ? SIDE_HIGH
                                                                         : SIDE_COUNT;
}

// A wire that meets a side goes straight on through its layer, as shapes do.
static bool continue_through_layer(const Grid *grid, WireStep step, WirePath *path) {
    const Axis axis = step.axis;
    const Side outer =
        side_reached(grid, step.nodes[SIDE_LOW], axis, 0) != SIDE_COUNT ? SIDE_LOW : SIDE_HIGH;
    const Side side = side_reached(grid, step.nodes[outer], axis, 0);
    bool added = true;
    for (int64_t k = 0;
         side != SIDE_COUNT && step.share == 1 && k < grid->layer[axis][side] && added; k++) {
        for (Side node = SIDE_LOW; node < SIDE_COUNT; node++) {
            step.nodes[node].at[axis] += side == SIDE_LOW ? -2 : 2;
        }
        added = LIST_PUSH(&path->steps, step);
    }
    return added;
}

static bool fit_to_domain(const Grid *grid, WirePath *path) {
    size_t count = 0;
    for (size_t k = 0; k < path->steps.count; k++) {
        bool inside = true;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            inside &= side_reached(grid, step_edge(&path->steps.items[k]), axis, 1) == SIDE_COUNT;
        }
        path->steps.items[count] = path->steps.items[k];
        count += inside;
    }
    path->steps.count = count;
    bool added = true;
    for (size_t k = 0; k < count && added; k++) {
        added = continue_through_layer(grid, path->steps.items[k], path);
    }
    return added;
}

bool wire_path_trace(const Geometry *geometry, const Solid *wire, WirePath *path) {
    Tracer tracer = {geometry, wire, &geometry->scenario->shapes[wire->shape], .path = path};
    path->steps.count = 0;
    path->moved = 0;
    path->radius = INFINITY;
    bool traced = wire_end_find(geometry, wire, SIDE_LOW, &tracer.ends[SIDE_LOW]) &&
                  wire_end_find(geometry, wire, SIDE_HIGH, &tracer.ends[SIDE_HIGH]);
    for (size_t k = 0; k < wire_segment_count(tracer.shape) && traced; k++) {
        traced = trace_segment(&tracer, k);
    }
    const double spiral = spiral_excess(&tracer), excess = tracer.excess + spiral;
    path->slowness = spiral / tracer.length;
    const int free_ends =
        (tracer.ends[SIDE_LOW].kind == END_FREE) + (tracer.ends[SIDE_HIGH].kind == END_FREE);
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        if (tracer.ends[side].kind == END_FREE) {
            trim_free_end(&tracer, side, excess / free_ends);
        } else if (tracer.ends[side].kind == END_METAL) {
            trim_metal_end(&tracer, side);
        }
    }
    return traced && fit_to_domain(geometry->grid, path);
}
