// The domain's sides and grid lines. Axes are the slice's own.
#include "render/drawing.h"

#include <math.h>

enum { SMALLEST_RULED_CELL = 20 /* pixels */ };

// A line through the domain where `axis` has the value `position`, but no further than the picture
// reaches.
static void trace_rule(const Drawing *drawing, Axis axis, double position, double reach) {
    const Axis other = other_axis(axis);
    const Bounds domain = slice_domain(drawing->camera->slice, drawing->grid);
    double from[AXES_2D], to[AXES_2D];
    from[axis] = to[axis] = position;
    from[other] = fmax(domain.from[other], drawing->camera->center[other] - reach);
    to[other] = fmin(domain.to[other], drawing->camera->center[other] + reach);
    if (fabs(position - drawing->camera->center[axis]) <= reach && from[other] < to[other]) {
        const Spot a = camera_spot(drawing->camera, from), b = camera_spot(drawing->camera, to);
        cairo_move_to(drawing->canvas, a.x, a.y);
        cairo_line_to(drawing->canvas, b.x, b.y);
    }
}

static void draw_cells(const Drawing *drawing, Axis axis, double reach) {
    const Grid *grid = drawing->grid;
    const Axis along = slice_axis(drawing->camera->slice.normal, axis);
    const double middle = drawing->camera->center[axis];
    const double first = fmax(grid_line(grid, along, middle - reach), 1);
    const double end =
        fmin(grid_line(grid, along, middle + reach), grid_line(grid, along, grid->to[along]));
    for (int64_t k = llround(first); (double)k < end; k++) {
        trace_rule(drawing, axis, grid_line_position(grid, along, (double)k), reach);
    }
    cairo_set_line_width(drawing->canvas, 1);
    canvas_color(drawing->canvas, drawing->theme->ink, 0.18);
    cairo_stroke(drawing->canvas);
}

// Walls are thick, periodic sides dashed, and open sides faint.
static void draw_side(const Drawing *drawing, Axis axis, Side side, double reach) {
    const Axis along = slice_axis(drawing->camera->slice.normal, axis);
    const Boundary boundary = drawing->grid->boundary[along][side];
    const bool open = boundary == BOUNDARY_PML || boundary == BOUNDARY_ABSORBER;
    const bool wall = boundary == BOUNDARY_PEC || boundary == BOUNDARY_PMC;
    trace_rule(drawing, axis,
               side == SIDE_LOW ? drawing->grid->from[along] : drawing->grid->to[along], reach);
    cairo_set_line_width(drawing->canvas, (wall ? 3 : 1) * drawing->unit);
    cairo_set_dash(drawing->canvas, (const double[]){5 * drawing->unit}, !open && !wall, 0);
    canvas_color(drawing->canvas, open ? drawing->theme->rule : drawing->theme->faint, 1);
    cairo_stroke(drawing->canvas);
    cairo_set_dash(drawing->canvas, NULL, 0, 0);
}

void draw_domain(const Drawing *drawing) {
    const Camera *camera = drawing->camera;
    const double reach = hypot(camera->width, camera->height) / 2 * camera->pixel;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        if (grid_smallest_cell(drawing->grid) >= SMALLEST_RULED_CELL * camera->pixel) {
            draw_cells(drawing, axis, reach);
        }
        draw_side(drawing, axis, SIDE_LOW, reach);
        draw_side(drawing, axis, SIDE_HIGH, reach);
    }
}
