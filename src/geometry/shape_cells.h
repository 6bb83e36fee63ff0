// The cells that a shape lies on.
#pragma once

#include "geometry/solid.h"

// Writes the width, in metres, of the widest such cell along each axis. On a fitted grid, a flat
// conductor that holds a grid line is a sheet there, and counts its own thickness instead. So does
// an upright conductor of no thickness, on any grid.
void shape_cells(const Shape *shape, const Grid *grid, bool conductor, double cell[AXES_3D]);
// Of any material, on those cells.
ShapeTraits shape_traits(const Shape *shape, const Grid *grid);
