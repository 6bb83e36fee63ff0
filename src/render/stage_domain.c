// The domain's sides and grid lines. Axes are the slice's own.
#include "render/stage.h"

#include <math.h>

enum { SMALLEST_RULED_CELL = 20 /* pixels */ };

// A line through the domain where `axis` has the value `position`, but no further than the picture
// reaches.
static void trace_rule(const Stage *stage, Axis axis, double position, double reach) {
    const Axis other = other_axis(axis);
    const Bounds domain = slice_domain(stage->camera->slice, stage->grid);
    double from[AXES_2D], to[AXES_2D];
    from[axis] = to[axis] = position;
    from[other] = fmax(domain.from[other], stage->camera->center[other] - reach);
    to[other] = fmin(domain.to[other], stage->camera->center[other] + reach);
    if (fabs(position - stage->camera->center[axis]) <= reach && from[other] < to[other]) {
        const Spot a = camera_spot(stage->camera, from), b = camera_spot(stage->camera, to);
        cairo_move_to(stage->canvas, a.x, a.y);
        cairo_line_to(stage->canvas, b.x, b.y);
    }
}

static void draw_cells(const Stage *stage, Axis axis, double reach) {
    const Grid *grid = stage->grid;
    const Axis along = slice_axis(stage->camera->slice.normal, axis);
    const double middle = stage->camera->center[axis];
    const double first = fmax(grid_line(grid, along, middle - reach), 1);
    const double end =
        fmin(grid_line(grid, along, middle + reach), grid_line(grid, along, grid->to[along]));
    for (int64_t k = llround(first); (double)k < end; k++) {
        trace_rule(stage, axis, grid_line_position(grid, along, (double)k), reach);
    }
    cairo_set_line_width(stage->canvas, 1);
    canvas_color(stage->canvas, stage->theme->ink, 0.18);
    cairo_stroke(stage->canvas);
}

// Walls are thick, periodic sides dashed, and open sides faint.
static void draw_side(const Stage *stage, Axis axis, Side side, double reach) {
    const Axis along = slice_axis(stage->camera->slice.normal, axis);
    const Boundary boundary = stage->grid->boundary[along][side];
    const bool open = boundary == BOUNDARY_PML || boundary == BOUNDARY_ABSORBER;
    const bool wall = boundary == BOUNDARY_PEC || boundary == BOUNDARY_PMC;
    trace_rule(stage, axis, side == SIDE_LOW ? stage->grid->from[along] : stage->grid->to[along],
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
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        if (grid_smallest_cell(stage->grid) >= SMALLEST_RULED_CELL * camera->pixel) {
            draw_cells(stage, axis, reach);
        }
        draw_side(stage, axis, SIDE_LOW, reach);
        draw_side(stage, axis, SIDE_HIGH, reach);
    }
}
