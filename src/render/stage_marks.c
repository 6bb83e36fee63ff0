#include "render/stage.h"

#include <math.h>

#include "core/constants.h"

enum { MOST_NAMES = 24, SMALLEST_RULED_CELL = 20 /* pixels */ };

static void line_to(const Stage *stage, double x, double y) {
    const Spot spot = camera_spot(stage->camera, (const double[]){x, y});
    cairo_line_to(stage->canvas, spot.x, spot.y);
}

static void trace_line(const Stage *stage, const double from[PLANE_AXES],
                       const double to[PLANE_AXES]) {
    cairo_new_sub_path(stage->canvas);
    line_to(stage, from[AXIS_X], from[AXIS_Y]);
    line_to(stage, to[AXIS_X], to[AXIS_Y]);
}

void stage_trace_box(const Stage *stage, const double from[PLANE_AXES],
                     const double to[PLANE_AXES]) {
    trace_line(stage, from, (const double[]){to[AXIS_X], from[AXIS_Y]});
    line_to(stage, to[AXIS_X], to[AXIS_Y]);
    line_to(stage, from[AXIS_X], to[AXIS_Y]);
    cairo_close_path(stage->canvas);
}

// A dark or light rim keeps a mark visible on any colour of the field.
static void stroke_mark(const Stage *stage, Color color) {
    cairo_set_line_width(stage->canvas, 3.6 * stage->unit);
    canvas_color(stage->canvas, stage->theme->paper, 0.7);
    cairo_stroke_preserve(stage->canvas);
    cairo_set_line_width(stage->canvas, 1.7 * stage->unit);
    canvas_color(stage->canvas, color, 1);
    cairo_stroke(stage->canvas);
}

static void draw_name(const Stage *stage, const double point[PLANE_AXES], Color color,
                      const char *name) {
    const Spot spot = camera_spot(stage->camera, point);
    const TextStyle style = {12 * stage->unit, color, ALIGN_CENTER, false};
    if (name) {
        canvas_label(stage->canvas, spot.x, spot.y - 21 * stage->unit, style, stage->theme->paper,
                     name);
    }
}

static void trace_arrow(const Stage *stage, const double from[PLANE_AXES], double angle) {
    const Spot spot = camera_spot(stage->camera, from);
    cairo_t *canvas = stage->canvas;
    cairo_save(canvas);
    cairo_translate(canvas, spot.x, spot.y);
    cairo_rotate(canvas, -angle - stage->camera->angle);
    cairo_scale(canvas, stage->unit, stage->unit);
    cairo_move_to(canvas, 0, 0);
    cairo_line_to(canvas, 20, 0);
    cairo_move_to(canvas, 14, -5);
    cairo_line_to(canvas, 20, 0);
    cairo_line_to(canvas, 14, 5);
    cairo_restore(canvas);
}

static double direction_angle(Direction direction) {
    return (direction.axis == AXIS_X ? 0 : PI / 2) + (direction.sign < 0 ? PI : 0);
}

// A line with an arrow from its middle, unless `angle` is NaN.
static void draw_gate(const Stage *stage, const double from[PLANE_AXES],
                      const double to[PLANE_AXES], double angle, Color color, const char *name) {
    const double middle[] = {(from[AXIS_X] + to[AXIS_X]) / 2, (from[AXIS_Y] + to[AXIS_Y]) / 2};
    trace_line(stage, from, to);
    if (!isnan(angle)) {
        trace_arrow(stage, middle, angle);
    }
    stroke_mark(stage, color);
    draw_name(stage, from[AXIS_Y] > to[AXIS_Y] ? from : to, color, name);
}

static void draw_region(const Stage *stage, const double center[PLANE_AXES],
                        const double size[PLANE_AXES], Color color, const char *name) {
    const double from[] = {center[AXIS_X] - size[AXIS_X] / 2, center[AXIS_Y] - size[AXIS_Y] / 2};
    const double to[] = {from[AXIS_X] + size[AXIS_X], from[AXIS_Y] + size[AXIS_Y]};
    stage_trace_box(stage, from, to);
    cairo_set_dash(stage->canvas, (const double[]){6 * stage->unit}, 1, 0);
    stroke_mark(stage, color);
    cairo_set_dash(stage->canvas, NULL, 0, 0);
    draw_name(stage, (const double[]){center[AXIS_X], to[AXIS_Y]}, color, name);
}

// Three arrows where the wave comes in.
static void draw_plane_wave(const Stage *stage, const Source *source, const char *name) {
    const bool boxed = source->size[AXIS_X] > 0;
    const double along[] = {cos(source->angle), sin(source->angle)};
    double center[PLANE_AXES], reach = INFINITY, spacing = 16 * stage->unit * stage->camera->pixel;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const double size = stage->grid->to[axis] - stage->grid->from[axis];
        center[axis] = boxed ? source->center[axis] : stage->grid->from[axis] + size / 2;
        reach = fmin(reach, (boxed ? source->size[axis] : 0.94 * size) / 2 / fabs(along[axis]));
        spacing = fmin(spacing, size / 3);
    }
    if (boxed) {
        draw_region(stage, center, source->size, stage->theme->source, NULL);
    }
    double start[PLANE_AXES];
    for (int k = -1; k <= 1; k++) {
        start[AXIS_X] = center[AXIS_X] - reach * along[AXIS_X] - k * spacing * along[AXIS_Y];
        start[AXIS_Y] = center[AXIS_Y] - reach * along[AXIS_Y] + k * spacing * along[AXIS_X];
        trace_arrow(stage, start, source->angle);
    }
    stroke_mark(stage, stage->theme->source);
    draw_name(stage, start, stage->theme->source, name);
}

static void draw_source(const Stage *stage, const Source *source, const char *name) {
    const Color color = stage->theme->source;
    const double *at = source->position;
    const Spot spot = camera_spot(stage->camera, at);
    const double x = -source->waist * sin(source->angle), y = source->waist * cos(source->angle);
    switch (source->kind) {
    case SOURCE_POINT:
        cairo_arc(stage->canvas, spot.x, spot.y, 5 * stage->unit, 0, 2 * PI);
        stroke_mark(stage, color);
        draw_name(stage, at, color, name);
        break;
    case SOURCE_LINE:
        draw_gate(stage, source->from, source->to, NAN, color, name);
        break;
    case SOURCE_MODE:
        draw_gate(stage, source->from, source->to, direction_angle(source->direction), color, name);
        break;
    case SOURCE_BEAM:
        draw_gate(stage, (const double[]){at[AXIS_X] - x, at[AXIS_Y] - y},
                  (const double[]){at[AXIS_X] + x, at[AXIS_Y] + y}, source->angle, color, name);
        break;
    case SOURCE_PLANE:
        draw_plane_wave(stage, source, name);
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

void stage_draw_probe(const Stage *stage, const double point[PLANE_AXES], Color color,
                      const char *name) {
    const Spot spot = camera_spot(stage->camera, point);
    const double arm = 6 * stage->unit;
    cairo_move_to(stage->canvas, spot.x - arm, spot.y);
    cairo_rel_line_to(stage->canvas, 2 * arm, 0);
    cairo_move_to(stage->canvas, spot.x, spot.y - arm);
    cairo_rel_line_to(stage->canvas, 0, 2 * arm);
    stroke_mark(stage, color);
    draw_name(stage, point, color, name);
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
        } else if (monitor->size[AXIS_X] > 0 || monitor->size[AXIS_Y] > 0) {
            draw_region(stage, monitor->center, monitor->size, color, name);
        } else if (monitor->kind == MONITOR_FLUX || monitor->kind == MONITOR_PORT) {
            draw_gate(stage, monitor->from, monitor->to, direction_angle(monitor->direction), color,
                      name);
        }
    }
}

// Across the domain where `axis` has the value `position`, but no further than the picture reaches.
static void trace_across(const Stage *stage, Axis axis, double position, double reach) {
    const Axis other = axis == AXIS_X ? AXIS_Y : AXIS_X;
    double from[PLANE_AXES], to[PLANE_AXES];
    from[axis] = to[axis] = position;
    from[other] = fmax(stage->grid->from[other], stage->camera->center[other] - reach);
    to[other] = fmin(stage->grid->to[other], stage->camera->center[other] + reach);
    if (fabs(position - stage->camera->center[axis]) <= reach && from[other] < to[other]) {
        trace_line(stage, from, to);
    }
}

static void draw_cells(const Stage *stage, Axis axis, double reach) {
    const Grid *grid = stage->grid;
    const double middle = (stage->camera->center[axis] - grid->from[axis]) / grid->cell;
    const double last = (grid->to[axis] - grid->from[axis]) / grid->cell;
    const double cells = reach / grid->cell;
    for (int64_t k = llround(fmax(middle - cells, 1)); (double)k < fmin(middle + cells, last);
         k++) {
        trace_across(stage, axis, grid->from[axis] + (double)k * grid->cell, reach);
    }
    cairo_set_line_width(stage->canvas, 1);
    canvas_color(stage->canvas, stage->theme->ink, 0.18);
    cairo_stroke(stage->canvas);
}

// Walls are thick, periodic sides dashed, and open sides faint.
static void draw_side(const Stage *stage, Axis axis, Side side, double reach) {
    const Boundary boundary = stage->grid->boundary[axis][side];
    const bool open = boundary == BOUNDARY_PML || boundary == BOUNDARY_ABSORBER;
    const bool wall = boundary == BOUNDARY_PEC || boundary == BOUNDARY_PMC;
    trace_across(stage, axis, side == SIDE_LOW ? stage->grid->from[axis] : stage->grid->to[axis],
                 reach);
    cairo_set_line_width(stage->canvas, (wall ? 3 : 1) * stage->unit);
    cairo_set_dash(stage->canvas, (const double[]){5 * stage->unit}, !open && !wall, 0);
    canvas_color(stage->canvas, open ? stage->theme->rule : stage->theme->faint, 1);
    cairo_stroke(stage->canvas);
    cairo_set_dash(stage->canvas, NULL, 0, 0);
}

void stage_draw_domain(const Stage *stage) {
    const Camera *camera = stage->camera;
    const double reach = hypot(camera->width, camera->height) / 2 * camera->pixel;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        if (stage->grid->cell >= SMALLEST_RULED_CELL * camera->pixel) {
            draw_cells(stage, axis, reach);
        }
        draw_side(stage, axis, SIDE_LOW, reach);
        draw_side(stage, axis, SIDE_HIGH, reach);
    }
}
