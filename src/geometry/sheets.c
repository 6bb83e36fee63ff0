#include "geometry/sheets.h"

#include "geometry/copies.h"

// In cells: how far a thin conductor reaches past a grid plane.
static const double SHEET_OVERLAP = 1e-3;

void sheet_reach_grid_plane(const Grid *grid, Axis normal, double middle, double *from,
                            double *to) {
    const double plane = round(grid_line(grid, normal, middle));
    if (*to - *from < (1 - 1e-9) * grid_cell_at(grid, normal, middle)) {
        *from = fmin(*from, grid_line_position(grid, normal, plane - SHEET_OVERLAP));
        *to = fmax(*to, grid_line_position(grid, normal, plane + SHEET_OVERLAP));
    }
}

bool sheet_is_pierced(const Bounds *sheet, Axis normal, double from, double to) {
    const double slack = GRID_TOLERANCE * bounds_extent(sheet, normal);
    return from <= sheet->from[normal] + slack && to >= sheet->to[normal] - slack;
}

// Which of a shape's sizes lies between two flat faces across an axis, or AXES_3D if none does.
static Axis size_across(const Shape *shape, Axis normal) {
    const SolidKind *kind = solid_kind(shape);
    if (shape->is_turned) {
        const bool has_flat_ends = shape->kind != SHAPE_VOXELS;
        return has_flat_ends && normal_axis(shape->turn.of[normal]) == AXIS_Z ? AXIS_Z : AXES_3D;
    }
    if (normal == AXIS_Z) {
        return kind->extruded ? AXIS_Z : AXES_3D;
    }
    if (shape->kind != SHAPE_RECTANGLE || !kind->traits(shape, (const double[]){1, 1, 1}).axial) {
        return AXES_3D;
    }
    return fabs(cos(shape->angle)) > 0.5 ? normal : other_axis(normal);
}

Axis sheet_normal(const Shape *shape) {
    Axis normal = shape->is_sheet && shape->across != AXES_3D ? AXIS_X : AXES_3D;
    while (normal < AXES_3D && size_across(shape, normal) != shape->across) {
        normal++;
    }
    return normal;
}

void sheet_extend(Shape *sheet, const Grid *grid) {
    const Axis normal = sheet_normal(sheet);
    double *middle = &sheet->center[normal], *size = &sheet->size[sheet->across];
    double from = *middle - *size / 2, to = *middle + *size / 2;
    sheet_reach_grid_plane(grid, normal, *middle, &from, &to);
    *middle = (from + to) / 2;
    *size = to - from;
}

void sheet_direction(const Shape *sheet, double normal[AXES_3D]) {
    const double cosine = cos(sheet->angle), sine = sin(sheet->angle);
    const Rotation in_plane = {{{cosine, -sine, 0}, {sine, cosine, 0}, {0, 0, 1}}};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        normal[axis] = (sheet->is_turned ? sheet->turn : in_plane).of[axis][sheet->across];
    }
}

double sheet_gapless(const Shape *sheet, const double cell[AXES_3D]) {
    double normal[AXES_3D], thickness = 0;
    sheet_direction(sheet, normal);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        thickness += fabs(normal[axis]) * cell[axis];
    }
    return thickness;
}

static bool is_thin(const Shape *shape, Axis normal, Axis size, const Grid *grid) {
    return shape->size[size] < grid_cell_at(grid, normal, shape->center[normal]);
}

static bool array_bounds_of(const Shape *shape, const Grid *grid, Bounds *bounds) {
    const bool found = shape_bounds(shape, grid_smallest_cell(grid), bounds);
    *bounds = array_bounds(shape, *bounds);
    return found;
}

void sheets_add(Sheets *sheets, const Shape *given, const Shape *widened, const Grid *grid) {
    for (Axis normal = AXIS_X; normal < grid_axes(grid); normal++) {
        const Axis size = size_across(given, normal);
        if (size == AXES_3D || !is_thin(given, normal, size, grid)) {
            continue;
        }
        const double middle = given->center[normal], half = given->size[size] / 2;
        Sheet sheet = {normal, .from = widened->center[normal] - widened->size[size] / 2,
                       .to = widened->center[normal] + widened->size[size] / 2};
        if (normal == AXIS_Z) {
            sheet_reach_grid_plane(grid, normal, middle, &sheet.from, &sheet.to);
        }
        if (array_bounds_of(given, grid, &sheet.given)) {
            sheet.given.from[normal] = middle - half;
            sheet.given.to[normal] = middle + half;
            sheets->items[sheets->count++ % REMEMBERED_SHEETS] = sheet;
        }
    }
}

// Along a periodic axis, some image may lie on the sheet.
static bool lies_over(const Sheet *sheet, const Shape *cut, const Grid *grid) {
    Bounds bounds;
    bool over = array_bounds_of(cut, grid, &bounds);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        over &= axis == sheet->normal || grid_is_periodic(grid, axis) ||
                (bounds.from[axis] < sheet->given.to[axis] &&
                 bounds.to[axis] > sheet->given.from[axis]);
    }
    return over;
}

unsigned sheets_extend_cut(const Sheets *sheets, Shape *cut, const Grid *grid) {
    unsigned extended = 0;
    for (size_t k = 0; k < sheets->count && k < REMEMBERED_SHEETS; k++) {
        const Sheet *sheet = &sheets->items[k];
        const Axis normal = sheet->normal, size = size_across(cut, normal);
        if (size == AXES_3D) {
            continue;
        }
        const double from = cut->center[normal] - cut->size[size] / 2, to = from + cut->size[size];
        const double slack = GRID_TOLERANCE * bounds_extent(&sheet->given, normal);
        const bool falls_short = from > sheet->from + slack || to < sheet->to - slack;
        if (!sheet_is_pierced(&sheet->given, normal, from, to) ||
            !(falls_short || is_thin(cut, normal, size, grid)) || !lies_over(sheet, cut, grid)) {
            continue;
        }
        extended |= 1U << normal;
        if (falls_short) {
            cut->size[size] = fmax(to, sheet->to) - fmin(from, sheet->from);
            cut->center[normal] = fmin(from, sheet->from) + cut->size[size] / 2;
        }
    }
    return extended;
}
