#include "media/sheet_cells.h"

// In cells: a sheet this close to a plane lies on it.
static const double ON_PLANE = 2e-3;

// The cells of the grid under a solid, counted from the domain's low corner.
static Box cells_under(const Grid *grid, const Bounds *bounds) {
    Box cells = {.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double first = (double)-grid->layer[axis][SIDE_LOW];
        const double low = grid_line_position(grid, axis, first);
        const double high = grid_line_position(grid, axis, first + (double)grid->cells[axis]);
        cells.from[axis] = (int64_t)floor(grid_line(grid, axis, fmax(bounds->from[axis], low)));
        cells.to[axis] = (int64_t)ceil(grid_line(grid, axis, fmin(bounds->to[axis], high)));
    }
    return cells;
}

// Of a face in the sheet's plane. In TE, such a face is seen only as its edge.
static double metal_share(const MarkedArrays *arrays, Place face) {
    face.at[AXIS_Z] -= arrays->geometry->grid->polarization == POLARIZATION_TE;
    return place_pec_fraction(arrays, face);
}

static void mark_sheet(const MarkedArrays *arrays, const PlacedSheet *sheet, Marks *marks) {
    const Grid *grid = marks->grid;
    const Solid *solid = &arrays->geometry->solids.items[sheet->solid];
    const Axis normal = sheet->normal;
    const double plane = round(grid_line(grid, normal, sheet->at));
    const double offset = sheet->at - grid_line_position(grid, normal, plane);
    Box cells = cells_under(grid, &solid->bounds);
    if (fabs(offset) < ON_PLANE * grid_cell_at(grid, normal, sheet->at) || box_is_empty(&cells)) {
        return;
    }
    cells.to[normal] = cells.from[normal] + 1;
    for (int64_t n = 0; n < box_site_count(&cells); n++) {
        const Site cell = site_in_box(&cells, SLOT_EZ, n);
        Place face = {{2 * cell.i + 1, 2 * cell.j + 1, 2 * cell.k + 1}};
        face.at[normal] = (int32_t)(2 * plane);
        const Place behind = place_shifted(face, normal, offset > 0 ? -1 : 1);
        const double gain = metal_share(arrays, face) * fabs(offset);
        if (gain > 0) {
            marks_add(marks, (Mark){MARK_IMPEDANCE, behind, solid->shape,
                                    1 + gain / place_width(grid, behind, normal)});
        }
    }
}

void sheet_cells_mark(const MarkedArrays *arrays, Marks *marks) {
    const Geometry *geometry = arrays->geometry;
    for (size_t k = 0; k < geometry->metal_sheets.count && arrays->pec_fraction[SLOT_EZ]; k++) {
        mark_sheet(arrays, &geometry->metal_sheets.items[k], marks);
    }
}
