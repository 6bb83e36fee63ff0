// Wires are projected onto the slice, and faint where they do not meet it.
#include "render/drawing.h"

#include "geometry/wire.h"

static const double FAINT = 0.35;
// In the drawing's units.
static const double LEAST_WIDTH = 2.5;
// In pixels. Cairo's coordinates overflow at 2²³.
static const double FARTHEST = 1e6;

// Cuts a segment down to the domain, and to what cairo can take.
static void stroke_within(const Drawing *drawing, const double from[AXES_3D],
                          const double to[AXES_3D]) {
    const Camera *camera = drawing->camera;
    double first = 0, last = 1;
    for (Axis flat = AXIS_X; flat < AXES_2D; flat++) {
        const Axis axis = slice_axis(camera->slice.normal, flat);
        const double reach = FARTHEST * camera->pixel, way = to[axis] - from[axis];
        const double low =
            fmax(drawing->grid->from[axis], camera->center[flat] - reach) - from[axis];
        const double high =
            fmin(drawing->grid->to[axis], camera->center[flat] + reach) - from[axis];
        first = way != 0              ? fmax(first, fmin(low / way, high / way))
                : low > 0 || high < 0 ? 2
                                      : first;
        last = way != 0 ? fmin(last, fmax(low / way, high / way)) : last;
    }
    for (int end = 0; end < 2 && first <= last; end++) {
        double point[AXES_3D];
        point_between(from, to, end ? last : first, point);
        const Spot spot = camera_project(camera, point);
        cairo_line_to(drawing->canvas, spot.x, spot.y);
    }
    cairo_stroke(drawing->canvas);
}

static void draw_segment(const Drawing *drawing, const Shape *wire, const double *points,
                         int64_t copy) {
    double ends[SIDE_COUNT][AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; copy /= wire->repeat[axis++]) {
        const double shift =
            wire->center[axis] + (double)(copy % wire->repeat[axis]) * wire->pitch[axis];
        ends[SIDE_LOW][axis] = points[axis] + shift;
        ends[SIDE_HIGH][axis] = points[AXES_3D + axis] + shift;
    }
    const Slice slice = drawing->camera->slice;
    const bool meets = slice_meets(slice, drawing->grid, ends[SIDE_LOW], ends[SIDE_HIGH]);
    canvas_color(drawing->canvas, drawing->theme->ink, meets ? 1 : FAINT);
    const Spot from = camera_project(drawing->camera, ends[SIDE_LOW]),
               to = camera_project(drawing->camera, ends[SIDE_HIGH]);
    const bool is_end_on =
        hypot(to.x - from.x, to.y - from.y) < cairo_get_line_width(drawing->canvas) / 2;
    cairo_set_line_cap(drawing->canvas, is_end_on ? CAIRO_LINE_CAP_ROUND : CAIRO_LINE_CAP_BUTT);
    stroke_within(drawing, ends[SIDE_LOW], ends[SIDE_HIGH]);
}

void draw_wires(const Drawing *drawing) {
    const Scenario *scenario = drawing->scenario;
    cairo_save(drawing->canvas);
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *wire = &scenario->shapes[k];
        if (wire->kind != SHAPE_WIRE) {
            continue;
        }
        const int64_t segments = (int64_t)wire_segment_count(wire);
        const int64_t copies = wire->repeat[AXIS_X] * wire->repeat[AXIS_Y] * wire->repeat[AXIS_Z];
        const double width = fmin(2 * wire->radius / drawing->camera->pixel, FARTHEST);
        cairo_set_line_width(drawing->canvas, fmax(width, LEAST_WIDTH * drawing->unit));
        for (int64_t n = 0; n < copies * segments; n++) {
            draw_segment(drawing, wire, wire->points.values + AXES_3D * (n % segments),
                         n / segments);
        }
    }
    cairo_restore(drawing->canvas);
}
