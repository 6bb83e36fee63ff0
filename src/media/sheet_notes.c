#include "media/sheet_notes.h"

#include "core/format.h"

// In cells: a sheet this near to a plane has next to no error.
static const double NEAR_PLANE = 0.02;
// The search for a point's shape takes time, so only this many sheets are looked at.
enum { MOST_REVIEWED = 64 };

static bool parts_materials(const Geometry *geometry, const PlacedSheet *sheet) {
    const Grid *grid = geometry->grid;
    const Bounds *bounds = &geometry->solids.items[sheet->solid].bounds;
    size_t shapes[SIDE_COUNT] = {NO_SHAPE, NO_SHAPE};
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        double point[AXES_3D] = {0};
        for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
            point[axis] = (fmax(bounds->from[axis], grid->from[axis]) +
                           fmin(bounds->to[axis], grid->to[axis])) /
                          2;
        }
        point[sheet->normal] =
            sheet->at + (side - 0.5) * grid_cell_at(grid, sheet->normal, sheet->at);
        shape_at_point(geometry->scenario, grid, point, &shapes[side]);
    }
    return shape_material(geometry->scenario, shapes[SIDE_LOW]) !=
           shape_material(geometry->scenario, shapes[SIDE_HIGH]);
}

void sheet_notes(const Geometry *geometry, Report *report) {
    for (size_t k = 0, reviewed = 0; k < geometry->metal_sheets.count && reviewed < MOST_REVIEWED;
         k++) {
        const PlacedSheet *sheet = &geometry->metal_sheets.items[k];
        const double line =
            sheet->normal < AXES_3D ? grid_line(geometry->grid, sheet->normal, sheet->at) : 0;
        const double off = fabs(line - round(line));
        reviewed += off > NEAR_PLANE;
        if (off > NEAR_PLANE && parts_materials(geometry, sheet)) {
            const size_t shape = geometry->solids.items[sheet->solid].shape;
            report_note(report,
                        "the sheet '%s' lies on a face of a material, %.2g cells from a plane of "
                        "the grid, so a narrow strip's index and impedance may be off by several "
                        "percent; 'grid = graded' puts a plane there",
                        geometry->scenario->shapes[shape].section.name, off);
            return;
        }
    }
}
