// The boxes around sites and points, in metres. In 2-D, they are 1 m deep about z = 0.
#pragma once

#include "geometry/bounds.h"
#include "grid/grid.h"

// Tolerances near a site or a point are shares of these widths.
typedef struct {
    double at[AXES_3D];    // the site or the point
    double width[AXES_3D]; // of its whole box, or of the cell that holds the point
} SiteBox;

SiteBox site_box(const Grid *grid, Site site);
// `point` has one coordinate for each of the grid's axes.
SiteBox point_box(const Grid *grid, const double point[]);

// About the middle of any box.
SiteBox middle_box(const Bounds *bounds);

// The boxes of a slot's sites, less the half that a PMC wall through a site cuts off.
Bounds sites_bounds(const Grid *grid, Slot slot, const Box *sites);
// The box between two points, with a margin of so many cells.
Bounds bounds_around(const Grid *grid, const double a[], const double b[], double cells);
