// The domain's sides and cells. The static functions take a stage whose grid slice_grid has turned.
#include "render/stage.h"

#include <math.h>

enum { SMALLEST_RULED_CELL = 20 /* pixels */ };

// Across the domain where `axis` has the value `position`, but no further than the picture reaches.
static void trace_across(const Stage *stage, Axis axis, double position, double reach) {
    const Axis other = other_axis(axis);
    double from[AXES_2D], to[AXES_2D];
    from[axis] = to[axis] = position;
    from[other] = fmax(stage->grid->from[other], stage->camera->center[other] - reach);
    to[other] = fmin(stage->grid->to[other], stage->camera->center[other] + reach);
    if (fabs(position - stage->camera->center[axis]) <= reach && from[other] < to[other]) {
        const Spot a = camera_spot(stage->camera, from), b = camera_spot(stage->camera, to);
        cairo_move_to(stage->canvas, a.x, a.y);
        cairo_line_to(stage->canvas, b.x, b.y);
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
    const Grid grid = slice_grid(camera->slice, stage->grid);
    Stage turned = *stage;
    turned.grid = &grid;
    const double reach = hypot(camera->width, camera->height) / 2 * camera->pixel;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        if (stage->grid->cell >= SMALLEST_RULED_CELL * camera->pixel) {
            draw_cells(&turned, axis, reach);
        }
        draw_side(&turned, axis, SIDE_LOW, reach);
        draw_side(&turned, axis, SIDE_HIGH, reach);
    }
}
