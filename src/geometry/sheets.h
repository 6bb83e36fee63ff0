// A conductor that is thinner than a cell is made thicker. A later shape that cuts through it, such
// as a slot of the foil's own thickness, must then grow with it, or the slot would be closed.
#pragma once

#include "geometry/solid.h"

enum { REMEMBERED_SHEETS = 256 };

// Of the first copy along `normal`, and of the whole array along the other axes.
typedef struct {
    Axis normal;
    Bounds given;
    double from, to; // along the normal, as it is painted
} Sheet;

// The latest ones. It starts zeroed.
typedef struct {
    Sheet items[REMEMBERED_SHEETS];
    size_t count; // of all that were added
} Sheets;

// Extends a conductor that is thinner than a cell to the nearest plane of the grid, lest it be
// lost.
void sheet_reach_grid_plane(const Grid *grid, Axis normal, double middle, double *from, double *to);
// The axis of the grid across a shape that was given no thickness. AXES_3D for a slanted sheet, and
// for any other shape.
Axis sheet_normal(const Shape *shape);
// Extends such a sheet's first copy to the nearest plane. media/sheet_cells.h makes up for that.
void sheet_extend(Shape *sheet, const Grid *grid);
// The unit normal of any flat sheet.
void sheet_direction(const Shape *sheet, double normal[AXES_3D]);
// The least thickness, in metres, at which a slanted one leaves no gap in cells of these widths.
double sheet_gapless(const Shape *sheet, const double cell[AXES_3D]);
// Whether a stretch along a sheet's normal covers its whole thickness.
bool sheet_is_pierced(const Bounds *sheet, Axis normal, double from, double to);

// Remembers a conductor along each axis on which it is thinner than a cell.
void sheets_add(Sheets *sheets, const Shape *given, const Shape *widened, const Grid *grid);
// Makes a shape as thick as those that it cuts through. Returns a bit for the normal of each,
// unless the shape is thick already.
unsigned sheets_extend_cut(const Sheets *sheets, Shape *cut, const Grid *grid);
