// The text of a picture in perspective: the axes' scales, and the names of ports and monitors.
#include <stdio.h>

#include "render/drawing.h"
#include "render/layout.h"
#include "render/legend.h"
#include "render/orbit.h"
#include "render/space_lines.h"
#include "scenario/limits.h"

// In units.
static const double TICK_LENGTH = 5, TICK_GAP = 5, NAME_GAP = 9, LEAST_AXIS = 14;
static const double TICK_TEXT = 12, NAME_TEXT = 14, LEAST_TICK_SPACING = 34;
enum { MOST_NAMES = 24 };

// An edge of the domain, on its outline in the picture.
typedef struct {
    Axis axis;
    double point[AXES_3D];
    Spot ends[SIDE_COUNT];
    Spot outwards; // of length 1
} AxisEdge;

static Spot spot_on_edge(const Drawing *drawing, AxisEdge edge, double at) {
    edge.point[edge.axis] = at;
    return camera_project(drawing->camera, edge.point);
}

// One of the four along an axis. False unless just one of the walls that meet there faces the eye.
static bool find_edge(const Drawing *drawing, Axis axis, int number, AxisEdge *edge) {
    const Grid *grid = drawing->grid;
    const Pose pose = orbit_pose(&drawing->camera->orbit);
    int facing = 0;
    *edge = (AxisEdge){.axis = axis};
    for (Axis flat = AXIS_X; flat < AXES_2D; flat++) {
        const Axis wall = slice_axis(axis, flat);
        const bool is_high = number >> flat & 1;
        edge->point[wall] = is_high ? grid->to[wall] : grid->from[wall];
        facing += (pose.eye[wall] > edge->point[wall]) == is_high;
    }
    const Spot from = edge->ends[SIDE_LOW] = spot_on_edge(drawing, *edge, grid->from[axis]);
    const Spot to = edge->ends[SIDE_HIGH] = spot_on_edge(drawing, *edge, grid->to[axis]);
    double center[AXES_3D];
    point_between(grid->from, grid->to, 0.5, center);
    const Spot middle = camera_project(drawing->camera, center),
               across = {from.y - to.y, to.x - from.x};
    const double length = hypot(across.x, across.y);
    const double side =
        across.x * (from.x - middle.x) + across.y * (from.y - middle.y) > 0 ? 1 : -1;
    edge->outwards = (Spot){side * across.x / length, side * across.y / length};
    return facing == 1 && length > LEAST_AXIS * drawing->unit;
}

// Writes a text that keeps `gap` pixels from a spot, and returns how far it reaches from there.
// What would leave the field's area is left out.
static double write_beside(const Drawing *drawing, Spot spot, Spot way, double gap, TextStyle style,
                           const char *text) {
    const Camera *camera = drawing->camera;
    const double half = canvas_text_width(drawing->canvas, style, text) / 2;
    const double depth = fabs(way.x) * half + fabs(way.y) * style.size / 2;
    const double x = spot.x + (gap + depth) * way.x, y = spot.y + (gap + depth) * way.y;
    if (x > half && x + half < camera->width - MARGIN_RIGHT * drawing->unit &&
        y > MARGIN_TOP * drawing->unit && y + style.size / 2 < camera->height) {
        canvas_text(drawing->canvas, x, y, style, text);
    }
    return gap + 2 * depth;
}

// Returns how far the tick and its number reach from the edge.
static double draw_tick(const Drawing *drawing, const AxisEdge *edge, double at, double number) {
    const double unit = drawing->unit;
    const Spot spot = spot_on_edge(drawing, *edge, at), way = edge->outwards;
    char text[32];
    snprintf(text, sizeof text, "%s%.6g", number < 0 ? "−" : "", fabs(number));
    cairo_new_path(drawing->canvas);
    cairo_move_to(drawing->canvas, spot.x, spot.y);
    cairo_rel_line_to(drawing->canvas, TICK_LENGTH * unit * way.x, TICK_LENGTH * unit * way.y);
    cairo_set_line_width(drawing->canvas, unit);
    canvas_color(drawing->canvas, drawing->theme->faint, 0.8);
    cairo_stroke(drawing->canvas);
    const TextStyle style = {TICK_TEXT * unit, drawing->theme->faint, ALIGN_CENTER, false};
    return write_beside(drawing, spot, way, (TICK_LENGTH + TICK_GAP) * unit, style, text);
}

// The ticks count in a power of 1000, and keep away from the corners, where two axes meet.
static void draw_scale(const Drawing *drawing, const AxisEdge *edge) {
    const Grid *grid = drawing->grid;
    const double from = grid->from[edge->axis], to = grid->to[edge->axis];
    const Spot a = edge->ends[SIDE_LOW], b = edge->ends[SIDE_HIGH];
    const double pixel = (to - from) / hypot(a.x - b.x, a.y - b.y),
                 spacing = floor_line_spacing(grid);
    const double room =
        (edge->axis == AXIS_Z ? 0.6 : 1) * LEAST_TICK_SPACING * drawing->unit * pixel;
    const double finest = fmin(spacing, round_number_below((to - from) / 2));
    const double step = finest * ceil(room / finest);
    const double multiple = pow(1000, floor(log10(2.5 * spacing) / 3));
    const double clear = room / 4;
    const double first = ceil((from + clear) / step);
    double reach = 0;
    for (int k = 0; (first + k) * step <= to - clear; k++) {
        const double at = (first + k) * step;
        reach = fmax(reach, draw_tick(drawing, edge, at, at / multiple));
    }
    const ShortText one = format_quantity(multiple, "m", 1);
    char name[sizeof one + 8];
    snprintf(name, sizeof name, "%c (%s)", "xyz"[edge->axis],
             one.text + (strncmp(one.text, "1 ", 2) == 0 ? 2 : 0));
    const TextStyle style = {NAME_TEXT * drawing->unit, drawing->theme->ink, ALIGN_CENTER, false};
    write_beside(drawing, (Spot){(a.x + b.x) / 2, (a.y + b.y) / 2}, edge->outwards,
                 reach + NAME_GAP * drawing->unit, style, name);
}

// Each scale stands on the edge that faces most to the bottom left.
void draw_axes(const Drawing *drawing) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        AxisEdge edge, best;
        double most = -INFINITY;
        for (int number = 0; number < 4; number++) {
            const bool is_outline = find_edge(drawing, axis, number, &edge);
            const double score =
                axis == AXIS_Z ? -edge.outwards.x : edge.outwards.y - 0.05 * edge.outwards.x;
            if (is_outline && score > most) {
                best = edge;
                most = score;
            }
        }
        if (most > -INFINITY) {
            draw_scale(drawing, &best);
        }
    }
}

// Above the middle of the top of the box between two corners.
static void draw_name(const Drawing *drawing, const double a[AXES_3D], const double b[AXES_3D],
                      Color color, const char *name) {
    double point[AXES_3D];
    point_between(a, b, 0.5, point);
    point[AXIS_Z] = fmax(a[AXIS_Z], b[AXIS_Z]);
    const Spot spot = camera_project(drawing->camera, point);
    const TextStyle style = {12 * drawing->unit, color, ALIGN_CENTER, false};
    canvas_label(drawing->canvas, spot.x, spot.y - 18 * drawing->unit, style, drawing->theme->paper,
                 name);
}

void draw_names(const Drawing *drawing, bool of_sources) {
    const Scenario *scenario = drawing->scenario;
    for (size_t k = 0; k < scenario->monitor_count && scenario->monitor_count <= MOST_NAMES; k++) {
        const Monitor *monitor = &scenario->monitors[k];
        char name[LIMIT_NAME_BYTES + 32];
        snprintf(name, sizeof name, "%zu %s", k + 1, monitor->section.name);
        const Color color = drawing->theme->monitor;
        if (monitor->kind == MONITOR_PROBE || monitor->kind == MONITOR_RESONANCE) {
            draw_name(drawing, monitor->position, monitor->position, color, monitor->section.name);
        } else if (monitor->direction.sign != 0 || monitor->is_port_section) {
            draw_name(drawing, monitor->from, monitor->to, color,
                      monitor->is_port_section ? name : monitor->section.name);
        }
    }
    of_sources &= scenario->port_count == 0 && scenario->source_count <= MOST_NAMES;
    for (size_t k = 0; k < scenario->source_count && of_sources; k++) {
        const Source *source = &scenario->sources[k];
        const Color color = drawing->theme->source;
        if (source_has_ends(source)) {
            draw_name(drawing, source->from, source->to, color, source->section.name);
        } else if (source->kind == SOURCE_POINT || source->kind == SOURCE_BEAM) {
            draw_name(drawing, source->position, source->position, color, source->section.name);
        }
    }
}
