#include "render/slice.h"

#include <math.h>
#include <stdio.h>

#include "geometry/copies.h"
#include "geometry/sheets.h"

// Of the smallest cell. A slice that lies on a face shows the solid behind it.
static const double CURVE_TOLERANCE = 0.002, FACE_TOLERANCE = 1e-6;
// Of the smallest cell: the thickness at which a turned sheet is cut.
static const double SLANTED_SHEET = 0.3;
// Of those that overlap in one slice.
enum { MOST_COPIES = 16 };

Slice slice_of_view(const View *view, const Grid *grid) {
    if (!grid_is_3d(grid)) {
        return (Slice){AXIS_Z, 0};
    }
    const Slice slice = {view->slice_normal, view->slice_position};
    const double middle = (grid->from[slice.normal] + grid->to[slice.normal]) / 2;
    return slice_meets(slice, grid, grid->from, grid->to) ? slice : (Slice){slice.normal, middle};
}

ShortText slice_text(Slice slice) {
    ShortText result;
    snprintf(result.text, sizeof result.text, "%c = %.30s", "xyz"[slice.normal],
             format_quantity(slice.position, "m", 5).text);
    return result;
}

SlicePoint slice_flatten(Slice slice, const double point[AXES_3D]) {
    return (SlicePoint){
        {point[slice_axis(slice.normal, AXIS_X)], point[slice_axis(slice.normal, AXIS_Y)]}};
}

void slice_lift(Slice slice, const double flat[AXES_2D], double point[AXES_3D]) {
    point[slice_axis(slice.normal, AXIS_X)] = flat[AXIS_X];
    point[slice_axis(slice.normal, AXIS_Y)] = flat[AXIS_Y];
    point[slice.normal] = slice.position;
}

Bounds slice_domain(Slice slice, const Grid *grid) {
    const SlicePoint from = slice_flatten(slice, grid->from), to = slice_flatten(slice, grid->to);
    return (Bounds){{from.at[AXIS_X], from.at[AXIS_Y]}, {to.at[AXIS_X], to.at[AXIS_Y]}};
}

double slice_smallest_cell(Slice slice, const Grid *grid) {
    return fmin(axis_smallest_cell(grid, slice_axis(slice.normal, AXIS_X)),
                axis_smallest_cell(grid, slice_axis(slice.normal, AXIS_Y)));
}

double slice_largest_cell(Slice slice, const Grid *grid) {
    return fmax(axis_largest_cell(grid, slice_axis(slice.normal, AXIS_X)),
                axis_largest_cell(grid, slice_axis(slice.normal, AXIS_Y)));
}

bool slice_meets(Slice slice, const Grid *grid, const double a[AXES_3D], const double b[AXES_3D]) {
    const double reach = grid_cell_at(grid, slice.normal, slice.position) * (0.5 + 1e-6);
    return slice.position >= fmin(a[slice.normal], b[slice.normal]) - reach &&
           slice.position <= fmax(a[slice.normal], b[slice.normal]) + reach;
}

static bool cut_copies(Slice slice, const Grid *grid, const Shape *shape, const Solid *first,
                       FlatShapes *cuts) {
    const Axis normal = slice.normal;
    const double tolerance = FACE_TOLERANCE * grid_smallest_cell(grid);
    const Bounds array = array_bounds(shape, first->bounds);
    // A sheet shows in the slices within a cell of it.
    const double reach =
        sheet_normal(shape) == normal ? grid_cell_at(grid, normal, slice.position) : tolerance;
    Bounds plane = ALL_SPACE;
    plane.from[normal] = slice.position - reach;
    plane.to[normal] = slice.position + reach;
    const Copies periods = copies_middle(
        copies_in_periods(period_along(grid, normal), normal, &array, &plane), MOST_COPIES);
    bool added = true;
    for (int p = 0; p < periods.count; p++) {
        Bounds image = first->bounds;
        bounds_move(&image, normal, copies_offset(periods, p));
        const Copies row =
            copies_middle(copies_in_array(shape, normal, &image, &plane), MOST_COPIES);
        for (int k = 0; k < row.count && added; k++) {
            const double at = slice.position - copies_offset(periods, p) - copies_offset(row, k);
            const double inside = fmin(fmax(at, first->bounds.from[normal] + tolerance),
                                       first->bounds.to[normal] - tolerance);
            added = first->kind->section(first, shape, normal, inside, cuts);
        }
    }
    return added;
}

bool slice_cut_shape(Slice slice, const Grid *grid, const Shape *shape, FlatShapes *cuts) {
    if (!grid_is_3d(grid) && shape->kind != SHAPE_VOXELS) {
        return LIST_PUSH(cuts, *shape);
    }
    Shape visible = *shape;
    if (shape->is_sheet && shape->is_turned && sheet_normal(shape) == AXES_3D) {
        visible.size[shape->across] = SLANTED_SHEET * grid_smallest_cell(grid);
        shape = &visible;
    }
    if (shape->design.role == DESIGN_PATTERN) {
        visible.kind = SHAPE_IMAGE;
        shape = &visible;
    }
    SolidContext context = {grid, ALL_SPACE, CURVE_TOLERANCE * grid_smallest_cell(grid),
                            .points_only = true};
    Solid first;
    const bool added = solid_create(shape, &context, &first) &&
                       (grid_is_3d(grid) ? cut_copies(slice, grid, shape, &first, cuts)
                                         : first.kind->section(&first, shape, AXIS_Z, 0, cuts));
    solid_context_free(&context);
    return added;
}
