#include "geometry/shape_cells.h"

#include "geometry/copies.h"
#include "geometry/sheets.h"

// In cells: a face this close to a line lies on it, and painting may miss a thinner sheet.
static const double ON_LINE = 1e-8, THINNEST_SHEET = 1e-4;

// Among the cell at the middle of a stretch, and those whose own middles lie in it.
static double widest_cell(const Grid *grid, Axis axis, double from, double to) {
    const double cells = (double)grid_domain_cells(grid, axis);
    const double low = grid_line(grid, axis, from), high = grid_line(grid, axis, to);
    const double first = fmax(round(low), grid_is_periodic(grid, axis) ? -INFINITY : 0);
    const double end = fmin(round(high), grid_is_periodic(grid, axis) ? first + cells : cells);
    double widest = grid_cell_at(grid, axis, (from + to) / 2);
    for (int64_t k = 0; (double)k < end - first; k++) {
        const double line = first + (double)k;
        widest = fmax(widest, grid_line_position(grid, axis, line + 1) -
                                  grid_line_position(grid, axis, line));
    }
    return widest;
}

static bool holds_line(const Grid *grid, Axis axis, double from, double to) {
    return ceil(grid_line(grid, axis, from) - ON_LINE) <= grid_line(grid, axis, to) + ON_LINE;
}

static void widest_cells(const Shape *shape, const Grid *grid, bool conductor,
                         double cell[AXES_3D]) {
    memcpy(cell, point_box(grid, shape->center).width, AXES_3D * sizeof *cell);
    Bounds bounds;
    if (!grid->fitted || !shape_bounds(shape, grid_smallest_cell(grid), &bounds)) {
        return;
    }
    const Bounds domain = bounds_around(grid, grid->from, grid->to, 0);
    const bool axial = solid_kind(shape)->traits(shape, cell).axial;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const Copies copies = copies_in_array(shape, axis, &bounds,
                                              grid_is_periodic(grid, axis) ? &ALL_SPACE : &domain);
        const bool flat = axial || (axis == AXIS_Z && solid_kind(shape)->extruded);
        for (int64_t k = 0; k < (int64_t)copies.count; k++) {
            const double from = bounds.from[axis] + copies_offset(copies, k);
            const double to = bounds.to[axis] + copies_offset(copies, k);
            const double widest = widest_cell(grid, axis, from, to);
            const bool sheet = conductor && flat && holds_line(grid, axis, from, to);
            cell[axis] =
                fmax(k > 0 ? cell[axis] : 0,
                     sheet ? fmin(widest, fmax(to - from, THINNEST_SHEET * widest)) : widest);
        }
    }
}

void shape_cells(const Shape *shape, const Grid *grid, bool conductor, double cell[AXES_3D]) {
    widest_cells(shape, grid, conductor, cell);
    if (conductor && sheet_normal(shape) != AXES_3D) {
        cell[sheet_normal(shape)] = shape->size[shape->across];
    }
}

ShapeTraits shape_traits(const Shape *shape, const Grid *grid) {
    double cell[AXES_3D];
    shape_cells(shape, grid, false, cell);
    return solid_kind(shape)->traits(shape, cell);
}
