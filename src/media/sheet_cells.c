#include "media/sheet_cells.h"

#include "geometry/sheets.h"

// In cells: a sheet this close to a plane lies on it.
static const double ON_PLANE = 2e-3;

// Fitted to the resonances of strips: the impedance of the cells past a rim that lies on a line. It
// begins to rise where the face before is this full, and has ended where their own is this full.
static const double RIM_IMPEDANCE = 2.8, RIM_BEGINS = 0.7, RIM_ENDS = 0.6;
// In half thicknesses of a slanted wall: the depth of the lengthened cells beside it.
static const double LENGTHENED_DEPTH = 2;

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

// From 0 to 1: how much of the rim's correction the cells at a face take, for the metal in the next
// face of the same sheet.
static double rim_weight(const MarkedArrays *arrays, Place face, Axis normal, double own) {
    double weight = 0;
    for (int n = 0; n < SIDE_COUNT * (int)grid_axes(arrays->geometry->grid) && own < RIM_ENDS;
         n++) {
        const Place next = place_shifted(face, (Axis)(n / SIDE_COUNT), n % SIDE_COUNT ? 2 : -2);
        const double filled = n / SIDE_COUNT == (int)normal ? 0 : metal_share(arrays, next);
        if (filled > RIM_BEGINS && metal_share(arrays, place_shifted(next, normal, -2)) < 1 &&
            metal_share(arrays, place_shifted(next, normal, 2)) < 1) {
            weight = fmax(weight, (filled - RIM_BEGINS) / (1 - RIM_BEGINS) * (1 - own / RIM_ENDS));
        }
    }
    return weight;
}

static void mark_sheet(const MarkedArrays *arrays, const PlacedSheet *sheet, Marks *marks) {
    const Grid *grid = marks->grid;
    const Solid *solid = &arrays->geometry->solids.items[sheet->solid];
    const Axis normal = sheet->normal;
    const double plane = round(grid_line(grid, normal, sheet->at));
    const double offset = sheet->at - grid_line_position(grid, normal, plane);
    const bool is_moved = fabs(offset) > ON_PLANE * grid_cell_at(grid, normal, sheet->at);
    Box cells = cells_under(grid, &solid->bounds);
    if ((grid->fitted && !is_moved) || box_is_empty(&cells)) {
        return;
    }
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        cells.from[axis]--;
        cells.to[axis] = axis == normal ? cells.from[axis] + 1 : cells.to[axis] + 1;
    }
    for (int64_t n = 0; n < box_site_count(&cells); n++) {
        const Site column = site_in_box(&cells, SLOT_EZ, n);
        Place face = {{2 * column.i + 1, 2 * column.j + 1, 2 * column.k + 1}};
        face.at[normal] = (int32_t)(2 * plane);
        const double metal = metal_share(arrays, face);
        const double rim =
            grid->fitted ? 1 : pow(RIM_IMPEDANCE, rim_weight(arrays, face, normal, metal));
        for (int side = -1; side <= 1; side += 2) {
            const Place cell = place_shifted(face, normal, side);
            const double gain = is_moved && side * offset < 0 ? metal * fabs(offset) : 0;
            const double impedance = rim * (1 + gain / place_width(grid, cell, normal));
            if (impedance > 1) {
                marks_add(marks, (Mark){MARK_IMPEDANCE, cell, solid->shape, impedance});
            }
        }
    }
}

// The wall lies between two crossings of a column of cells.
static void mark_column(Mark cell, Axis along, const double wall[SIDE_COUNT], Marks *marks) {
    const Grid *grid = marks->grid;
    const double middle = (wall[SIDE_LOW] + wall[SIDE_HIGH]) / 2;
    const double reach = (1 + LENGTHENED_DEPTH) * (wall[SIDE_HIGH] - middle);
    const int32_t first = (int32_t)floor(grid_line(grid, along, middle - reach)) - 2;
    const int32_t last = (int32_t)floor(grid_line(grid, along, middle + reach)) + 2;
    for (int32_t k = first; k <= last; k++) {
        cell.place.at[along] = 2 * k + 1;
        const double distance = fabs(grid_line_position(grid, along, k + 0.5) - middle);
        const double share = 0.5 + (reach - distance) / place_width(grid, cell.place, along);
        cell.value = 1 + fmin(share, 1) / LENGTHENED_DEPTH;
        const bool is_image = grid_is_periodic(grid, along) && (k < 0 || k >= grid->cells[along]);
        if (share > 0 && !is_image) {
            marks_add(marks, cell);
        }
    }
}

static void mark_slanted(const MarkedArrays *arrays, const Solid *solid, Marks *marks) {
    const Grid *grid = marks->grid;
    double normal[AXES_3D];
    sheet_direction(&arrays->geometry->scenario->shapes[solid->shape], normal);
    Axis along = AXIS_X;
    for (Axis axis = AXIS_Y; axis < AXES_3D; axis++) {
        along = fabs(normal[axis]) > fabs(normal[along]) + GRID_TOLERANCE ? axis : along;
    }
    Box columns = cells_under(grid, &solid->bounds);
    columns.to[along] = columns.from[along] + 1;
    Crossings crossings = {0};
    for (int64_t n = 0; !box_is_empty(&columns) && n < box_site_count(&columns); n++) {
        const Site column = site_in_box(&columns, SLOT_EZ, n);
        const Mark cell = {MARK_IMPEDANCE,
                           {{2 * column.i + 1, 2 * column.j + 1, 2 * column.k + 1}},
                           .shape = solid->shape};
        double point[AXES_3D], wall[SIDE_COUNT];
        place_position(grid, cell.place, point);
        crossings.list.count = 0;
        solid->kind->scan(solid, along, point, &crossings);
        crossings_sort(&crossings);
        for (size_t next = 0;
             crossings_next_span(&crossings, &next, &wall[SIDE_LOW], &wall[SIDE_HIGH]);) {
            if (wall[SIDE_HIGH] - wall[SIDE_LOW] < 2 * AXES_3D * grid_largest_cell(grid)) {
                mark_column(cell, along, wall, marks);
            }
        }
    }
    marks->failed |= crossings.failed;
    LIST_FREE(&crossings.list);
}

void sheet_cells_mark(const MarkedArrays *arrays, Marks *marks) {
    const Geometry *geometry = arrays->geometry;
    for (size_t k = 0; k < geometry->metal_sheets.count && arrays->pec_fraction[SLOT_EZ]; k++) {
        const PlacedSheet *sheet = &geometry->metal_sheets.items[k];
        if (sheet->normal == AXES_3D) {
            mark_slanted(arrays, &geometry->solids.items[sheet->solid], marks);
        } else {
            mark_sheet(arrays, sheet, marks);
        }
    }
}
