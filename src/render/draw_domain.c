// The domain's sides, grid lines and mirror planes. Axes are the slice's own.
#include "render/drawing.h"

#include <math.h>

// Pixels: of the cells whose lines are drawn over a field, and over the bare geometry.
static const double SMALLEST_RULED_CELL = 20, SMALLEST_DRAWN_CELL = 3;
static const double RULE_OPACITY = 0.18, SHADE_PER_HALVING = 0.045, DARKEST_SHADE = 0.35;

// A line through the domain where `axis` has the value `position`, but no further than the picture
// reaches.
static void trace_rule(const Drawing *drawing, Axis axis, double position) {
    const Camera *camera = drawing->camera;
    const double reach = hypot(camera->width, camera->height) / 2 * camera->pixel;
    const Axis other = other_axis(axis);
    const Bounds domain = slice_domain(camera->slice, drawing->grid);
    double from[AXES_2D], to[AXES_2D];
    from[axis] = to[axis] = position;
    from[other] = fmax(domain.from[other], camera->center[other] - reach);
    to[other] = fmin(domain.to[other], camera->center[other] + reach);
    if (fabs(position - camera->center[axis]) <= reach && from[other] < to[other]) {
        const Spot a = camera_spot(camera, from), b = camera_spot(camera, to);
        cairo_move_to(drawing->canvas, a.x, a.y);
        cairo_line_to(drawing->canvas, b.x, b.y);
    }
}

// Some grid lines along an axis of the scene, from `first` to `last`.
typedef struct {
    Axis along;
    int64_t first, last;
} Lines;

// Those around the cells that are in sight.
static Lines lines_in_sight(const Drawing *drawing, Axis axis) {
    const Grid *grid = drawing->grid;
    const Bounds sight = camera_sight(drawing->camera, grid);
    const Axis along = slice_axis(drawing->camera->slice.normal, axis);
    const double cells = (double)grid_domain_cells(grid, along);
    return (Lines){along, (int64_t)fmax(floor(grid_line(grid, along, sight.from[axis])), 0),
                   (int64_t)fmin(ceil(grid_line(grid, along, sight.to[axis])), cells)};
}

// Of the cell that follows a line.
static double pixels_in_cell(const Drawing *drawing, Axis along, int64_t line) {
    const double middle = grid_line_position(drawing->grid, along, (double)line + 0.5);
    return grid_cell_at(drawing->grid, along, middle) / drawing->camera->pixel;
}

static bool cells_are_large(const Drawing *drawing, Axis axis) {
    const Lines lines = lines_in_sight(drawing, axis);
    bool large = true;
    for (int64_t k = lines.first; large && k < lines.last; k++) {
        large = pixels_in_cell(drawing, lines.along, k) >= SMALLEST_RULED_CELL;
    }
    return large;
}

// The inner lines that border on a cell of at least so many pixels.
static void rule_cells(const Drawing *drawing, Axis axis, double least_pixels) {
    const Lines lines = lines_in_sight(drawing, axis);
    for (int64_t k = lines.first + 1; k < lines.last; k++) {
        if (fmax(pixels_in_cell(drawing, lines.along, k - 1),
                 pixels_in_cell(drawing, lines.along, k)) >= least_pixels) {
            trace_rule(drawing, axis, grid_line_position(drawing->grid, lines.along, (double)k));
        }
    }
    cairo_set_line_width(drawing->canvas, 1);
    canvas_color(drawing->canvas, drawing->theme->ink, RULE_OPACITY);
    cairo_stroke(drawing->canvas);
}

// Shades each pixel's width in which the lines are too close to draw. The shade starts as dark as
// the closest drawn lines are on average, and deepens with each halving of the widest shaded cell.
static void shade_cells(const Drawing *drawing, Axis axis) {
    const Bounds sight = camera_sight(drawing->camera, drawing->grid);
    const Axis along = slice_axis(drawing->camera->slice.normal, axis);
    const double pixel = drawing->camera->pixel;
    const double widest = fmin(slice_largest_cell(drawing->camera->slice, drawing->grid) / pixel,
                               SMALLEST_DRAWN_CELL);
    cairo_set_line_width(drawing->canvas, 1);
    cairo_set_antialias(drawing->canvas, CAIRO_ANTIALIAS_NONE);
    for (int k = 0; k + 0.5 < bounds_extent(&sight, axis) / pixel; k++) {
        const double low = sight.from[axis] + k * pixel;
        const double cells_per_pixel =
            grid_line(drawing->grid, along, low + pixel) - grid_line(drawing->grid, along, low);
        if (cells_per_pixel * SMALLEST_DRAWN_CELL > 1) {
            const double halvings = log2(cells_per_pixel * widest);
            const double opacity =
                RULE_OPACITY / SMALLEST_DRAWN_CELL + SHADE_PER_HALVING * halvings;
            trace_rule(drawing, axis, low + pixel / 2);
            canvas_color(drawing->canvas, drawing->theme->ink, fmin(opacity, DARKEST_SHADE));
            cairo_stroke(drawing->canvas);
        }
    }
    cairo_set_antialias(drawing->canvas, CAIRO_ANTIALIAS_DEFAULT);
}

void draw_grid_lines(const Drawing *drawing) {
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        rule_cells(drawing, axis, SMALLEST_DRAWN_CELL);
        if (axis_is_graded(drawing->grid, slice_axis(drawing->camera->slice.normal, axis))) {
            shade_cells(drawing, axis);
        }
    }
}

void draw_large_cells(const Drawing *drawing) {
    if (cells_are_large(drawing, AXIS_X) && cells_are_large(drawing, AXIS_Y)) {
        rule_cells(drawing, AXIS_X, 0);
        rule_cells(drawing, AXIS_Y, 0);
    }
}

void draw_mirror_planes(const Drawing *drawing) {
    const double unit = drawing->unit, dashes[] = {14 * unit, 4 * unit, 2 * unit, 4 * unit};
    const Bounds domain = slice_domain(drawing->camera->slice, drawing->grid);
    const TextStyle style = {11 * unit, drawing->theme->series[0], ALIGN_RIGHT, false};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const Symmetry kind =
            drawing->grid->mirror[slice_axis(drawing->camera->slice.normal, axis)];
        if (kind == SYMMETRY_NONE) {
            continue;
        }
        double end[] = {domain.to[AXIS_X], domain.to[AXIS_Y]};
        end[axis] = (domain.from[axis] + domain.to[axis]) / 2;
        trace_rule(drawing, axis, end[axis]);
        cairo_set_line_width(drawing->canvas, 1.5 * unit);
        cairo_set_dash(drawing->canvas, dashes, COUNT_OF(dashes), 0);
        canvas_color(drawing->canvas, style.color, 1);
        cairo_stroke(drawing->canvas);
        cairo_set_dash(drawing->canvas, NULL, 0, 0);
        const Spot spot = camera_spot(drawing->camera, end);
        canvas_label(drawing->canvas, spot.x - 8 * unit, spot.y + 13 * unit, style,
                     drawing->theme->paper, kind == SYMMETRY_PEC ? "pec mirror" : "pmc mirror");
    }
}

// Walls are thick, periodic sides dashed, and open sides faint.
static void draw_side(const Drawing *drawing, Axis axis, Side side) {
    const Axis along = slice_axis(drawing->camera->slice.normal, axis);
    const Boundary boundary = drawing->grid->boundary[along][side];
    const bool open = boundary == BOUNDARY_PML || boundary == BOUNDARY_ABSORBER;
    const bool wall = boundary == BOUNDARY_PEC || boundary == BOUNDARY_PMC;
    trace_rule(drawing, axis,
               side == SIDE_LOW ? drawing->grid->from[along] : drawing->grid->to[along]);
    cairo_set_line_width(drawing->canvas, (wall ? 3 : 1) * drawing->unit);
    cairo_set_dash(drawing->canvas, (const double[]){5 * drawing->unit}, !open && !wall, 0);
    canvas_color(drawing->canvas, open ? drawing->theme->rule : drawing->theme->faint, 1);
    cairo_stroke(drawing->canvas);
    cairo_set_dash(drawing->canvas, NULL, 0, 0);
}

void draw_sides(const Drawing *drawing) {
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        draw_side(drawing, axis, SIDE_LOW);
        draw_side(drawing, axis, SIDE_HIGH);
    }
}
