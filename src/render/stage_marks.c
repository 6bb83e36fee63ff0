// The marks of sources and monitors.
#include "render/stage.h"

#include <math.h>

#include "core/constants.h"

enum { MOST_NAMES = 24 };
// A unit vector with less than this within the slice is seen end on.
static const double END_ON = 0.05;

// How a source or a monitor is drawn.
typedef struct {
    Color color;
    const char *name; // may be NULL
    double opacity;
} Mark;

static void line_to(const Stage *stage, double x, double y) {
    const Spot spot = camera_spot(stage->camera, (const double[]){x, y});
    cairo_line_to(stage->canvas, spot.x, spot.y);
}

static void trace_line(const Stage *stage, Flat from, Flat to) {
    cairo_new_sub_path(stage->canvas);
    line_to(stage, from.at[AXIS_X], from.at[AXIS_Y]);
    line_to(stage, to.at[AXIS_X], to.at[AXIS_Y]);
}

static Flat flat(const Stage *stage, const double point[AXES_3D]) {
    return slice_flatten(stage->camera->slice, point);
}

void stage_trace_box(const Stage *stage, const double from[AXES_3D], const double to[AXES_3D]) {
    const Flat a = flat(stage, from), b = flat(stage, to);
    if (a.at[AXIS_X] == b.at[AXIS_X] || a.at[AXIS_Y] == b.at[AXIS_Y]) {
        trace_line(stage, a, b);
        return;
    }
    trace_line(stage, a, (Flat){{b.at[AXIS_X], a.at[AXIS_Y]}});
    line_to(stage, b.at[AXIS_X], b.at[AXIS_Y]);
    line_to(stage, a.at[AXIS_X], b.at[AXIS_Y]);
    cairo_close_path(stage->canvas);
}

// Faint and nameless, unless the box between the corners meets the slice.
static Mark faded(const Stage *stage, Mark mark, const double a[AXES_3D], const double b[AXES_3D]) {
    return slice_meets(stage->camera->slice, stage->grid, a, b) ? mark
                                                                : (Mark){mark.color, NULL, 0.35};
}

// A dark or light rim keeps a mark visible on any colour of the field.
static void stroke_mark(const Stage *stage, Mark mark) {
    cairo_set_line_width(stage->canvas, 3.6 * stage->unit);
    canvas_color(stage->canvas, stage->theme->paper, 0.7 * mark.opacity);
    cairo_stroke_preserve(stage->canvas);
    cairo_set_line_width(stage->canvas, 1.7 * stage->unit);
    canvas_color(stage->canvas, mark.color, mark.opacity);
    cairo_stroke(stage->canvas);
}

// Strokes the path, and writes the name above the point.
static void finish_mark(const Stage *stage, Mark mark, Flat point) {
    const Spot spot = camera_spot(stage->camera, point.at);
    const TextStyle style = {12 * stage->unit, mark.color, ALIGN_CENTER, false};
    stroke_mark(stage, mark);
    if (mark.name) {
        canvas_label(stage->canvas, spot.x, spot.y - 21 * stage->unit, style, stage->theme->paper,
                     mark.name);
    }
}

void stage_trace_arrow(const Stage *stage, Spot start, double angle) {
    cairo_t *canvas = stage->canvas;
    cairo_save(canvas);
    cairo_translate(canvas, start.x, start.y);
    cairo_rotate(canvas, -angle - stage->camera->angle);
    cairo_scale(canvas, stage->unit, stage->unit);
    cairo_move_to(canvas, 0, 0);
    cairo_line_to(canvas, 20, 0);
    cairo_move_to(canvas, 14, -5);
    cairo_line_to(canvas, 20, 0);
    cairo_line_to(canvas, 14, 5);
    cairo_restore(canvas);
}

static void trace_ring(const Stage *stage, Spot spot, double radius) {
    cairo_new_sub_path(stage->canvas);
    cairo_arc(stage->canvas, spot.x, spot.y, radius * stage->unit, 0, 2 * PI);
}

// An arrow along the normal: its tip ⊙ if it points at the viewer, and else its tail ⊗.
static void trace_arrow_end(const Stage *stage, Spot spot, double along_normal) {
    const double arm = 5 * stage->unit;
    trace_ring(stage, spot, 8);
    // With x to the right and z up, y points away.
    if ((along_normal > 0) != (stage->camera->slice.normal == AXIS_Y)) {
        trace_ring(stage, spot, 1);
        return;
    }
    for (int sign = -1; sign <= 1; sign += 2) {
        cairo_move_to(stage->canvas, spot.x - arm, spot.y - sign * arm);
        cairo_line_to(stage->canvas, spot.x + arm, spot.y + sign * arm);
    }
}

// An arrow along a unit vector.
static void trace_heading(const Stage *stage, Flat start, const double heading[AXES_3D]) {
    const Spot spot = camera_spot(stage->camera, start.at);
    const Flat along = flat(stage, heading);
    if (hypot(along.at[AXIS_X], along.at[AXIS_Y]) > END_ON) {
        stage_trace_arrow(stage, spot, atan2(along.at[AXIS_Y], along.at[AXIS_X]));
    } else {
        trace_arrow_end(stage, spot, heading[stage->camera->slice.normal]);
    }
}

static Flat middle_of(Flat a, Flat b) {
    return (Flat){{(a.at[AXIS_X] + b.at[AXIS_X]) / 2, (a.at[AXIS_Y] + b.at[AXIS_Y]) / 2}};
}

// A line with an arrow from its middle, unless `heading` is NULL. Seen end on, it is a ring.
static void draw_line(const Stage *stage, const double from[AXES_3D], const double to[AXES_3D],
                      const double *heading, Mark mark) {
    const Flat a = flat(stage, from), b = flat(stage, to);
    if (a.at[AXIS_X] == b.at[AXIS_X] && a.at[AXIS_Y] == b.at[AXIS_Y]) {
        trace_ring(stage, camera_spot(stage->camera, a.at), 5);
    } else {
        trace_line(stage, a, b);
    }
    if (heading) {
        trace_heading(stage, middle_of(a, b), heading);
    }
    finish_mark(stage, faded(stage, mark, from, to), a.at[AXIS_Y] > b.at[AXIS_Y] ? a : b);
}

// A line or a rectangle that waves cross along an axis.
static void draw_gate(const Stage *stage, const double from[AXES_3D], const double to[AXES_3D],
                      Direction direction, Mark mark) {
    const Flat a = flat(stage, from), b = flat(stage, to), middle = middle_of(a, b);
    double heading[AXES_3D] = {0};
    heading[direction.axis] = direction.sign;
    if (direction.axis != stage->camera->slice.normal) {
        draw_line(stage, from, to, heading, mark);
        return;
    }
    stage_trace_box(stage, from, to);
    trace_heading(stage, middle, heading);
    finish_mark(stage, faded(stage, mark, from, to),
                (Flat){{middle.at[AXIS_X], fmax(a.at[AXIS_Y], b.at[AXIS_Y])}});
}

static void draw_region(const Stage *stage, const double center[AXES_3D],
                        const double size[AXES_3D], Mark mark) {
    double from[AXES_3D], to[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        from[axis] = center[axis] - size[axis] / 2;
        to[axis] = from[axis] + size[axis];
    }
    stage_trace_box(stage, from, to);
    cairo_set_dash(stage->canvas, (const double[]){6 * stage->unit}, 1, 0);
    finish_mark(stage, faded(stage, mark, from, to),
                (Flat){{flat(stage, center).at[AXIS_X], flat(stage, to).at[AXIS_Y]}});
    cairo_set_dash(stage->canvas, NULL, 0, 0);
}

// Three arrows where the wave comes in; seen end on, one in the top left corner.
static void draw_plane_wave(const Stage *stage, const Source *source, Mark mark) {
    const Bounds domain = slice_domain(stage->camera->slice, stage->grid);
    const bool boxed = source->size[AXIS_X] > 0;
    const double level = cos(source->elevation);
    const double heading[] = {level * cos(source->angle), level * sin(source->angle),
                              sin(source->elevation)};
    const Flat along = flat(stage, heading);
    const double length = hypot(along.at[AXIS_X], along.at[AXIS_Y]);
    Flat center = flat(stage, source->center), half = flat(stage, source->size), start;
    double reach = INFINITY, spacing = 16 * stage->unit * stage->camera->pixel;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double size = domain.to[axis] - domain.from[axis];
        center.at[axis] = boxed ? center.at[axis] : domain.from[axis] + size / 2;
        half.at[axis] = (boxed ? half.at[axis] : 0.94 * size) / 2;
        reach = fmin(reach, half.at[axis] / fabs(along.at[axis]));
        spacing = fmin(spacing, size / 3);
    }
    if (boxed) {
        draw_region(stage, source->center, source->size, (Mark){mark.color, NULL, 1});
    }
    if (length <= END_ON) {
        start = (Flat){{center.at[AXIS_X] - half.at[AXIS_X] + spacing,
                        center.at[AXIS_Y] + half.at[AXIS_Y] - spacing}};
        trace_heading(stage, start, heading);
    }
    for (int k = -1; k <= 1 && length > END_ON; k++) {
        const double aside = k * spacing / length;
        start = (Flat){{center.at[AXIS_X] - reach * along.at[AXIS_X] - aside * along.at[AXIS_Y],
                        center.at[AXIS_Y] - reach * along.at[AXIS_Y] + aside * along.at[AXIS_X]}};
        trace_heading(stage, start, heading);
    }
    finish_mark(stage, mark, start);
}

static void draw_source(const Stage *stage, const Source *source, const char *name) {
    const Mark mark = {stage->theme->source, name, 1};
    const double *at = source->position;
    const double heading[] = {cos(source->angle), sin(source->angle), 0};
    const double x = -source->waist * heading[AXIS_Y], y = source->waist * heading[AXIS_X];
    switch (source->kind) {
    case SOURCE_POINT:
        draw_line(stage, at, at, NULL, mark);
        break;
    case SOURCE_LINE:
        draw_line(stage, source->from, source->to, NULL, mark);
        break;
    case SOURCE_MODE:
        draw_gate(stage, source->from, source->to, source->direction, mark);
        break;
    case SOURCE_BEAM:
        draw_line(stage, (const double[]){at[AXIS_X] - x, at[AXIS_Y] - y, 0},
                  (const double[]){at[AXIS_X] + x, at[AXIS_Y] + y, 0}, heading, mark);
        break;
    case SOURCE_PLANE:
        draw_plane_wave(stage, source, mark);
        break;
    }
}

void stage_draw_sources(const Stage *stage, bool named) {
    const Scenario *scenario = stage->scenario;
    for (size_t k = 0; k < scenario->source_count; k++) {
        const Source *source = &scenario->sources[k];
        const bool has_name = named && scenario->source_count <= MOST_NAMES;
        draw_source(stage, source, has_name ? source->section.name : NULL);
    }
}

void stage_draw_probe(const Stage *stage, const double point[AXES_3D], Color color,
                      const char *name) {
    const Spot spot = camera_project(stage->camera, point);
    const double arm = 6 * stage->unit;
    cairo_move_to(stage->canvas, spot.x - arm, spot.y);
    cairo_rel_line_to(stage->canvas, 2 * arm, 0);
    cairo_move_to(stage->canvas, spot.x, spot.y - arm);
    cairo_rel_line_to(stage->canvas, 0, 2 * arm);
    finish_mark(stage, faded(stage, (Mark){color, name, 1}, point, point), flat(stage, point));
}

// Monitors that cover the domain, or place their own lines, are not drawn.
void stage_draw_monitors(const Stage *stage) {
    const Scenario *scenario = stage->scenario;
    const Color color = stage->theme->monitor;
    for (size_t k = 0; k < scenario->monitor_count; k++) {
        const Monitor *monitor = &scenario->monitors[k];
        const char *name = scenario->monitor_count <= MOST_NAMES ? monitor->section.name : NULL;
        if (monitor->kind == MONITOR_PROBE || monitor->kind == MONITOR_RESONANCE) {
            stage_draw_probe(stage, monitor->position, color, name);
        } else if (monitor->size[AXIS_X] + monitor->size[AXIS_Y] + monitor->size[AXIS_Z] > 0) {
            draw_region(stage, monitor->center, monitor->size, (Mark){color, name, 1});
        } else if (monitor->kind == MONITOR_FLUX || monitor->kind == MONITOR_PORT) {
            draw_gate(stage, monitor->from, monitor->to, monitor->direction,
                      (Mark){color, name, 1});
        }
    }
}
