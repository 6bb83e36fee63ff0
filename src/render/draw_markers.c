// The markers of sources and monitors.
#include "render/drawing.h"

#include <math.h>
#include <stdio.h>

#include "core/constants.h"
#include "scenario/limits.h"
#include "sources/beam.h"

enum { MOST_NAMES = 24 };
// A unit vector with less than this within the slice is seen end on.
static const double END_ON = 0.05;

// How a source or a monitor is drawn.
typedef struct {
    Color color;
    const char *name; // may be NULL
    double opacity;
} Marker;

static void line_to(const Drawing *drawing, double x, double y) {
    const Spot spot = camera_spot(drawing->camera, (const double[]){x, y});
    cairo_line_to(drawing->canvas, spot.x, spot.y);
}

static void trace_line(const Drawing *drawing, SlicePoint from, SlicePoint to) {
    cairo_new_sub_path(drawing->canvas);
    line_to(drawing, from.at[AXIS_X], from.at[AXIS_Y]);
    line_to(drawing, to.at[AXIS_X], to.at[AXIS_Y]);
}

static SlicePoint flat(const Drawing *drawing, const double point[AXES_3D]) {
    return slice_flatten(drawing->camera->slice, point);
}

void trace_box(const Drawing *drawing, const double from[AXES_3D], const double to[AXES_3D]) {
    const SlicePoint a = flat(drawing, from), b = flat(drawing, to);
    if (a.at[AXIS_X] == b.at[AXIS_X] || a.at[AXIS_Y] == b.at[AXIS_Y]) {
        trace_line(drawing, a, b);
        return;
    }
    trace_line(drawing, a, (SlicePoint){{b.at[AXIS_X], a.at[AXIS_Y]}});
    line_to(drawing, b.at[AXIS_X], b.at[AXIS_Y]);
    line_to(drawing, a.at[AXIS_X], b.at[AXIS_Y]);
    cairo_close_path(drawing->canvas);
}

// Faint and nameless, unless the box between the corners meets the slice.
static Marker faded(const Drawing *drawing, Marker marker, const double a[AXES_3D],
                    const double b[AXES_3D]) {
    return slice_meets(drawing->camera->slice, drawing->grid, a, b)
               ? marker
               : (Marker){marker.color, NULL, 0.35};
}

// A dark or light rim keeps a marker visible on any colour of the field.
static void stroke_marker(const Drawing *drawing, Marker marker) {
    cairo_set_line_width(drawing->canvas, 3.6 * drawing->unit);
    canvas_color(drawing->canvas, drawing->theme->paper, 0.7 * marker.opacity);
    cairo_stroke_preserve(drawing->canvas);
    cairo_set_line_width(drawing->canvas, 1.7 * drawing->unit);
    canvas_color(drawing->canvas, marker.color, marker.opacity);
    cairo_stroke(drawing->canvas);
}

// Strokes the path, and writes the name above the spot.
static void finish_marker_at(const Drawing *drawing, Marker marker, Spot spot) {
    const TextStyle style = {12 * drawing->unit, marker.color, ALIGN_CENTER, false};
    stroke_marker(drawing, marker);
    if (marker.name) {
        canvas_label(drawing->canvas, spot.x, spot.y - 21 * drawing->unit, style,
                     drawing->theme->paper, marker.name);
    }
}

static void finish_marker(const Drawing *drawing, Marker marker, SlicePoint point) {
    finish_marker_at(drawing, marker, camera_spot(drawing->camera, point.at));
}

void trace_arrow(const Drawing *drawing, Spot start, double angle) {
    cairo_t *canvas = drawing->canvas;
    cairo_save(canvas);
    cairo_translate(canvas, start.x, start.y);
    cairo_rotate(canvas, -angle - drawing->camera->angle);
    cairo_scale(canvas, drawing->unit, drawing->unit);
    cairo_move_to(canvas, 0, 0);
    cairo_line_to(canvas, 20, 0);
    cairo_move_to(canvas, 14, -5);
    cairo_line_to(canvas, 20, 0);
    cairo_line_to(canvas, 14, 5);
    cairo_restore(canvas);
}

static void trace_ring(const Drawing *drawing, Spot spot, double radius) {
    cairo_new_sub_path(drawing->canvas);
    cairo_arc(drawing->canvas, spot.x, spot.y, radius * drawing->unit, 0, 2 * PI);
}

// An arrow along the normal: its tip ⊙ if it points at the viewer, and else its tail ⊗.
static void trace_arrow_end(const Drawing *drawing, Spot spot, double along_normal) {
    const double arm = 5 * drawing->unit;
    trace_ring(drawing, spot, 8);
    // With x to the right and z up, y points away.
    if ((along_normal > 0) != (drawing->camera->slice.normal == AXIS_Y)) {
        trace_ring(drawing, spot, 1);
        return;
    }
    for (int sign = -1; sign <= 1; sign += 2) {
        cairo_move_to(drawing->canvas, spot.x - arm, spot.y - sign * arm);
        cairo_line_to(drawing->canvas, spot.x + arm, spot.y + sign * arm);
    }
}

// An arrow along a unit vector.
static void trace_heading(const Drawing *drawing, SlicePoint start, const double heading[AXES_3D]) {
    const Spot spot = camera_spot(drawing->camera, start.at);
    const SlicePoint along = flat(drawing, heading);
    if (hypot(along.at[AXIS_X], along.at[AXIS_Y]) > END_ON) {
        trace_arrow(drawing, spot, atan2(along.at[AXIS_Y], along.at[AXIS_X]));
    } else {
        trace_arrow_end(drawing, spot, heading[drawing->camera->slice.normal]);
    }
}

static SlicePoint middle_of(SlicePoint a, SlicePoint b) {
    return (SlicePoint){{(a.at[AXIS_X] + b.at[AXIS_X]) / 2, (a.at[AXIS_Y] + b.at[AXIS_Y]) / 2}};
}

// A line with an arrow from its middle, unless `heading` is NULL. Seen end on, it is a ring.
static void draw_line(const Drawing *drawing, const double from[AXES_3D], const double to[AXES_3D],
                      const double *heading, Marker marker) {
    const SlicePoint a = flat(drawing, from), b = flat(drawing, to);
    if (a.at[AXIS_X] == b.at[AXIS_X] && a.at[AXIS_Y] == b.at[AXIS_Y]) {
        trace_ring(drawing, camera_spot(drawing->camera, a.at), 5);
    } else {
        trace_line(drawing, a, b);
    }
    if (heading) {
        trace_heading(drawing, middle_of(a, b), heading);
    }
    finish_marker(drawing, faded(drawing, marker, from, to), a.at[AXIS_Y] > b.at[AXIS_Y] ? a : b);
}

// A line or a rectangle that waves cross along an axis.
static void draw_port_plane(const Drawing *drawing, const double from[AXES_3D],
                            const double to[AXES_3D], Direction direction, Marker marker) {
    const SlicePoint a = flat(drawing, from), b = flat(drawing, to), middle = middle_of(a, b);
    double heading[AXES_3D] = {0};
    heading[direction.axis] = direction.sign;
    if (direction.axis != drawing->camera->slice.normal) {
        draw_line(drawing, from, to, heading, marker);
        return;
    }
    trace_box(drawing, from, to);
    trace_heading(drawing, middle, heading);
    finish_marker(drawing, faded(drawing, marker, from, to),
                  (SlicePoint){{middle.at[AXIS_X], fmax(a.at[AXIS_Y], b.at[AXIS_Y])}});
}

// Its outline, with a ring in the middle for a port and a square for a load.
static void draw_element(const Drawing *drawing, const LumpedElement *element, Marker marker) {
    const SlicePoint middle = middle_of(flat(drawing, element->from), flat(drawing, element->to));
    const Spot spot = camera_spot(drawing->camera, middle.at);
    const double half = 5 * drawing->unit;
    trace_box(drawing, element->from, element->to);
    if (element->is_port) {
        trace_ring(drawing, spot, 6);
        marker.name = NULL;
    } else {
        cairo_rectangle(drawing->canvas, spot.x - half, spot.y - half, 2 * half, 2 * half);
    }
    finish_marker(drawing, faded(drawing, marker, element->from, element->to), middle);
}

// Ports may lie end to end, so each has its number and its name beside its arrow.
static void draw_port(const Drawing *drawing, const Monitor *port, size_t number, Marker marker) {
    char label[LIMIT_NAME_BYTES + 32];
    snprintf(label, sizeof label, "%zu %s", number, port->section.name);
    if (port->kind == MONITOR_PORT) {
        draw_port_plane(drawing, port->from, port->to, port->direction,
                        (Marker){marker.color, NULL, 1});
    }
    marker.name = marker.name ? label : NULL;
    finish_marker(drawing, faded(drawing, marker, port->from, port->to),
                  middle_of(flat(drawing, port->from), flat(drawing, port->to)));
}

static void draw_region(const Drawing *drawing, const double center[AXES_3D],
                        const double size[AXES_3D], Marker marker) {
    double from[AXES_3D], to[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        from[axis] = center[axis] - size[axis] / 2;
        to[axis] = from[axis] + size[axis];
    }
    trace_box(drawing, from, to);
    cairo_set_dash(drawing->canvas, (const double[]){6 * drawing->unit}, 1, 0);
    finish_marker(drawing, faded(drawing, marker, from, to),
                  (SlicePoint){{flat(drawing, center).at[AXIS_X], flat(drawing, to).at[AXIS_Y]}});
    cairo_set_dash(drawing->canvas, NULL, 0, 0);
}

// Three arrows where the wave comes in; seen end on, one in the top left corner.
static void draw_plane_wave(const Drawing *drawing, const Source *source, Marker marker) {
    const Bounds domain = slice_domain(drawing->camera->slice, drawing->grid);
    const bool boxed = source->size[AXIS_X] > 0;
    const double level = cos(source->elevation);
    const double heading[] = {level * cos(source->angle), level * sin(source->angle),
                              sin(source->elevation)};
    const SlicePoint along = flat(drawing, heading);
    const double length = hypot(along.at[AXIS_X], along.at[AXIS_Y]);
    SlicePoint center = flat(drawing, source->center), half = flat(drawing, source->size), start;
    double reach = INFINITY, spacing = 16 * drawing->unit * drawing->camera->pixel;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double size = domain.to[axis] - domain.from[axis];
        center.at[axis] = boxed ? center.at[axis] : domain.from[axis] + size / 2;
        half.at[axis] = (boxed ? half.at[axis] : 0.94 * size) / 2;
        reach = fmin(reach, half.at[axis] / fabs(along.at[axis]));
        spacing = fmin(spacing, size / 3);
    }
    if (boxed) {
        draw_region(drawing, source->center, source->size, (Marker){marker.color, NULL, 1});
    }
    if (length <= END_ON) {
        start = (SlicePoint){{center.at[AXIS_X] - half.at[AXIS_X] + spacing,
                              center.at[AXIS_Y] + half.at[AXIS_Y] - spacing}};
        trace_heading(drawing, start, heading);
    }
    for (int k = -1; k <= 1 && length > END_ON; k++) {
        const double aside = k * spacing / length;
        start =
            (SlicePoint){{center.at[AXIS_X] - reach * along.at[AXIS_X] - aside * along.at[AXIS_Y],
                          center.at[AXIS_Y] - reach * along.at[AXIS_Y] + aside * along.at[AXIS_X]}};
        trace_heading(drawing, start, heading);
    }
    finish_marker(drawing, marker, start);
}

// Its launch line or plane, as wide as the waist. Seen face on, the plane is an ellipse.
static void draw_beam(const Drawing *drawing, const Source *source, Marker marker) {
    enum { SIDES = 48 };
    double half[AXES_3D], from[AXES_3D], to[AXES_3D], heading[AXES_3D];
    beam_half_span(source, half);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        from[axis] = source->position[axis] - half[axis];
        to[axis] = source->position[axis] + half[axis];
        heading[axis] = source_direction(source, axis);
    }
    if (source->direction.sign == 0 || source->direction.axis != drawing->camera->slice.normal) {
        draw_line(drawing, from, to, heading, marker);
        return;
    }
    const SlicePoint middle = flat(drawing, source->position), along = flat(drawing, heading);
    const double turn = atan2(along.at[AXIS_Y], along.at[AXIS_X]);
    const double length = source->waist / fabs(heading[source->direction.axis]);
    cairo_new_sub_path(drawing->canvas);
    for (int k = 0; k <= SIDES; k++) {
        const double u = length * cos(2 * PI * k / SIDES),
                     v = source->waist * sin(2 * PI * k / SIDES);
        line_to(drawing, middle.at[AXIS_X] + u * cos(turn) - v * sin(turn),
                middle.at[AXIS_Y] + u * sin(turn) + v * cos(turn));
    }
    trace_heading(drawing, middle, heading);
    finish_marker(drawing, faded(drawing, marker, from, to),
                  (SlicePoint){{middle.at[AXIS_X], flat(drawing, to).at[AXIS_Y]}});
}

static void draw_source(const Drawing *drawing, const Source *source, const char *name) {
    const Marker marker = {drawing->theme->source, name, 1};
    const double *at = source->position;
    switch (source->kind) {
    case SOURCE_POINT:
        draw_line(drawing, at, at, NULL, marker);
        break;
    case SOURCE_LINE:
        draw_line(drawing, source->from, source->to, NULL, marker);
        break;
    case SOURCE_MODE:
        draw_port_plane(drawing, source->from, source->to, source->direction, marker);
        break;
    case SOURCE_BEAM:
        draw_beam(drawing, source, marker);
        break;
    case SOURCE_PLANE:
        draw_plane_wave(drawing, source, marker);
        break;
    case SOURCE_LUMPED:
    case SOURCE_BANDS:
    case SOURCE_SILENT:
        break;
    }
}

void draw_sources(const Drawing *drawing, bool named) {
    const Scenario *scenario = drawing->scenario;
    // Ports are drawn as monitors.
    for (size_t k = 0; k < scenario->source_count && scenario->port_count == 0; k++) {
        const Source *source = &scenario->sources[k];
        const bool has_name = named && scenario->source_count <= MOST_NAMES;
        draw_source(drawing, source, has_name ? source->section.name : NULL);
    }
}

void draw_probe(const Drawing *drawing, const double point[AXES_3D], Color color,
                const char *name) {
    const Spot spot = camera_project(drawing->camera, point);
    const double arm = 6 * drawing->unit;
    cairo_move_to(drawing->canvas, spot.x - arm, spot.y);
    cairo_rel_line_to(drawing->canvas, 2 * arm, 0);
    cairo_move_to(drawing->canvas, spot.x, spot.y - arm);
    cairo_rel_line_to(drawing->canvas, 0, 2 * arm);
    const Marker marker = {color, name, 1};
    const bool in_perspective = drawing->camera->projection == PROJECTION_PERSPECTIVE;
    finish_marker_at(drawing, in_perspective ? marker : faded(drawing, marker, point, point), spot);
}

// Monitors that cover the domain, or place their own lines, are not drawn.
void draw_monitors(const Drawing *drawing) {
    const Scenario *scenario = drawing->scenario;
    const Color color = drawing->theme->monitor;
    for (size_t k = 0; k < scenario->element_count; k++) {
        const LumpedElement *element = &scenario->elements[k];
        const char *name = scenario->element_count <= MOST_NAMES ? element->section.name : NULL;
        draw_element(drawing, element, (Marker){color, name, 1});
    }
    for (size_t k = 0; k < scenario->monitor_count; k++) {
        const Monitor *monitor = &scenario->monitors[k];
        const char *name = scenario->monitor_count <= MOST_NAMES ? monitor->section.name : NULL;
        if (monitor->kind == MONITOR_PROBE || monitor->kind == MONITOR_RESONANCE) {
            draw_probe(drawing, monitor->position, color, name);
        } else if (monitor->is_port_section) {
            draw_port(drawing, monitor, k + 1, (Marker){color, name, 1});
        } else if (monitor->size[AXIS_X] + monitor->size[AXIS_Y] + monitor->size[AXIS_Z] > 0) {
            draw_region(drawing, monitor->center, monitor->size, (Marker){color, name, 1});
        } else if (monitor->kind == MONITOR_FLUX || monitor->kind == MONITOR_PORT ||
                   monitor->kind == MONITOR_MODES) {
            draw_port_plane(drawing, monitor->from, monitor->to, monitor->direction,
                            (Marker){color, name, 1});
        }
    }
}
