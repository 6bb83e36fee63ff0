// Integrates scan lines over the box of one site: fill fractions, the faces' normal, and the parts
// of edges and faces that lie in conductors.
#pragma once

#include "geometry/scan_line.h"

// Finds the shares' volumes. Returns the mean of n² along the field's axis, over the faces.
double scanner_measure_box(BoxScanner *scanner, Axis field);
// The same with the whole mean of n nᵀ, for a region that holds no image.
void scanner_measure_normals(BoxScanner *scanner, double mean[AXES_3D][AXES_3D]);
// Replaces the shares by a multiple of their areas on one side of the box.
void scanner_measure_side(BoxScanner *scanner, Axis normal, Side side);
// The share at a point that is moved from the site by so many cells, but stays in the box.
ShapeShare *scanner_share_near(const BoxScanner *scanner, const double move[AXES_3D]);

// The fraction of the box's line, or plane, through the site that lies in conductors or on their
// surface.
double scanner_line_pec_fraction(BoxScanner *scanner, Axis along);
double scanner_plane_pec_fraction(BoxScanner *scanner, Axis normal);
