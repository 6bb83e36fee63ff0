#include "render/space_lines.h"

#include "core/constants.h"
#include "geometry/wire.h"
#include "render/legend.h"
#include "render/orbit.h"

// In radii of the domain.
static const double ARROW_LENGTH = 0.13, CROSS_ARM = 0.022;
// Of an arrow's length.
static const double BARB_LENGTH = 0.3, BARB_SPREAD = 0.12;
enum { RING_SIDES = 32, BARBS = 4, FLOOR_LINES = 5 };

typedef struct {
    const Grid *grid;
    SpaceLines *lines;
    SpaceLine style; // of the next lines
    bool failed;
} Pen;

static void add_line(Pen *pen, const double from[AXES_3D], const double to[AXES_3D]) {
    const double slack = 0.01 * domain_radius(pen->grid);
    double first = 0, last = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double low = pen->grid->from[axis] - slack - from[axis];
        const double high = pen->grid->to[axis] + slack - from[axis], way = to[axis] - from[axis];
        if (way == 0 && (low > 0 || high < 0)) {
            return;
        }
        first = way != 0 ? fmax(first, fmin(low / way, high / way)) : first;
        last = way != 0 ? fmin(last, fmax(low / way, high / way)) : last;
    }
    SpaceLine line = pen->style;
    point_between(from, to, first, line.from);
    point_between(from, to, last, line.to);
    pen->failed |= first <= last && !LIST_PUSH(pen->lines, line);
}

// The edges of the box between two corners. It may be a rectangle or a line.
static void add_box(Pen *pen, const double a[AXES_3D], const double b[AXES_3D]) {
    for (int n = 0; n < (1 << AXES_3D) * AXES_3D; n++) {
        const int corner = n / AXES_3D;
        const Axis along = (Axis)(n % AXES_3D);
        double from[AXES_3D], to[AXES_3D];
        bool is_new = !(corner >> along & 1) && a[along] != b[along];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            from[axis] = corner >> axis & 1 ? b[axis] : a[axis];
            to[axis] = axis == along ? b[axis] : from[axis];
            is_new &= !(corner >> axis & 1) || a[axis] != b[axis];
        }
        if (is_new) {
            add_line(pen, from, to);
        }
    }
}

static void add_region(Pen *pen, const double center[AXES_3D], const double size[AXES_3D]) {
    Bounds box;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        box.from[axis] = center[axis] - size[axis] / 2;
        box.to[axis] = center[axis] + size[axis] / 2;
    }
    add_box(pen, box.from, box.to);
}

// The point at an angle on a circle around a unit vector.
static void circle_point(const double center[AXES_3D], const double way[AXES_3D], double radius,
                         double angle, double point[AXES_3D]) {
    const Pose around = orbit_pose(&(Orbit){.azimuth = atan2(way[AXIS_Y], way[AXIS_X]),
                                            .elevation = asin(fmin(fmax(way[AXIS_Z], -1), 1))});
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        point[axis] = center[axis] +
                      radius * (cos(angle) * around.right[axis] + sin(angle) * around.up[axis]);
    }
}

static void add_arrow(Pen *pen, const double start[AXES_3D], const double way[AXES_3D]) {
    const double length = ARROW_LENGTH * domain_radius(pen->grid);
    double tip[AXES_3D], neck[AXES_3D], barb[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        tip[axis] = start[axis] + length * way[axis];
    }
    add_line(pen, start, tip);
    point_between(tip, start, BARB_LENGTH, neck);
    for (int k = 0; k < BARBS; k++) {
        circle_point(neck, way, BARB_SPREAD * length, 2 * PI * k / BARBS, barb);
        add_line(pen, barb, tip);
    }
}

static void add_cross(Pen *pen, const double point[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        double size[AXES_3D] = {0};
        size[axis] = 2 * CROSS_ARM * domain_radius(pen->grid);
        add_region(pen, point, size);
    }
}

static void add_port(Pen *pen, const double from[AXES_3D], const double to[AXES_3D],
                     Direction direction) {
    double middle[AXES_3D], way[AXES_3D] = {0};
    way[direction.axis] = direction.sign;
    point_between(from, to, 0.5, middle);
    add_box(pen, from, to);
    if (direction.sign != 0) {
        add_arrow(pen, middle, way);
    }
}

// An arrow where the wave enters its box, or else the domain.
static void add_plane_wave(Pen *pen, const Source *source, const double way[AXES_3D]) {
    const Grid *grid = pen->grid;
    const bool boxed = source->size[AXIS_X] > 0;
    double start[AXES_3D], reach = INFINITY;
    point_between(grid->from, grid->to, 0.5, start);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double size = boxed ? source->size[axis] : grid->to[axis] - grid->from[axis];
        reach = fmin(reach, size / 2 / fabs(way[axis]));
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        start[axis] = (boxed ? source->center[axis] : start[axis]) - reach * way[axis];
    }
    add_arrow(pen, start, way);
    if (boxed) {
        add_region(pen, source->center, source->size);
    }
}

static void add_beam(Pen *pen, const Source *source, const double way[AXES_3D]) {
    double from[AXES_3D], to[AXES_3D];
    for (int k = 0; k < RING_SIDES; k++) {
        circle_point(source->position, way, source->waist, 2 * PI * k / RING_SIDES, from);
        circle_point(source->position, way, source->waist, 2 * PI * (k + 1) / RING_SIDES, to);
        add_line(pen, from, to);
    }
    add_arrow(pen, source->position, way);
}

static void add_source(Pen *pen, const Source *source) {
    const double way[] = {source_direction(source, AXIS_X), source_direction(source, AXIS_Y),
                          source_direction(source, AXIS_Z)};
    pen->style = (SpaceLine){.role = LINE_SOURCE};
    if (source->kind == SOURCE_POINT) {
        add_cross(pen, source->position);
    } else if (source->kind == SOURCE_LINE) {
        add_line(pen, source->from, source->to);
    } else if (source->kind == SOURCE_MODE) {
        add_port(pen, source->from, source->to, source->direction);
    } else if (source->kind == SOURCE_BEAM) {
        add_beam(pen, source, way);
    } else if (source->kind == SOURCE_PLANE) {
        add_plane_wave(pen, source, way);
    }
}

// Those that cover the domain, or place their own planes, are not drawn.
static void add_monitor(Pen *pen, const Monitor *monitor) {
    pen->style = (SpaceLine){.role = LINE_MONITOR};
    if (monitor->kind == MONITOR_PROBE || monitor->kind == MONITOR_RESONANCE) {
        add_cross(pen, monitor->position);
    } else if (vector_dot(monitor->size, monitor->size) > 0) {
        pen->style.role = LINE_REGION;
        add_region(pen, monitor->center, monitor->size);
    } else if (monitor->kind == MONITOR_FLUX || monitor->kind == MONITOR_PORT ||
               monitor->kind == MONITOR_MODES) {
        add_port(pen, monitor->from, monitor->to, monitor->direction);
    }
}

static void add_wire(Pen *pen, const Solid *copy, const Shape *wire) {
    pen->style = (SpaceLine){.role = LINE_WIRE, .radius = wire->radius, .material = wire->material};
    for (size_t k = 0; k < wire_segment_count(wire); k++) {
        const WireSegment segment = wire_segment(copy, k);
        add_line(pen, segment.from, segment.to);
    }
}

double floor_line_spacing(const Grid *grid) {
    double longest = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        longest = fmax(longest, grid->to[axis] - grid->from[axis]);
    }
    return round_number_below(longest / FLOOR_LINES);
}

// Those that cross one axis.
static void add_floor_lines(Pen *pen, Axis crossed) {
    const Grid *grid = pen->grid;
    const double spacing = floor_line_spacing(grid), first = floor(grid->from[crossed] / spacing);
    Bounds line;
    memcpy(line.from, grid->from, sizeof line.from);
    memcpy(line.to, grid->to, sizeof line.to);
    line.to[AXIS_Z] = line.from[AXIS_Z];
    pen->style = (SpaceLine){.role = LINE_FLOOR};
    for (int n = 1; (first + n) * spacing < grid->to[crossed]; n++) {
        line.from[crossed] = line.to[crossed] = (first + n) * spacing;
        add_line(pen, line.from, line.to);
    }
}

bool space_lines_collect(const Geometry *geometry, SpaceLines *lines) {
    const Scenario *scenario = geometry->scenario;
    Pen pen = {geometry->grid, lines, {.role = LINE_EDGE}, false};
    add_box(&pen, pen.grid->from, pen.grid->to);
    add_floor_lines(&pen, AXIS_X);
    add_floor_lines(&pen, AXIS_Y);
    for (size_t k = 0; k < geometry->wires.count; k++) {
        const Solid *copy = &geometry->wires.items[k];
        add_wire(&pen, copy, &scenario->shapes[copy->shape]);
    }
    // Ports are drawn as monitors and elements.
    for (size_t k = 0; k < scenario->source_count && scenario->port_count == 0; k++) {
        add_source(&pen, &scenario->sources[k]);
    }
    for (size_t k = 0; k < scenario->monitor_count; k++) {
        add_monitor(&pen, &scenario->monitors[k]);
    }
    pen.style = (SpaceLine){.role = LINE_MONITOR};
    for (size_t k = 0; k < scenario->element_count; k++) {
        add_box(&pen, scenario->elements[k].from, scenario->elements[k].to);
    }
    return !pen.failed;
}
