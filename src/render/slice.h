// The plane of a scene that a picture shows. Its own x and y are those of slice_axis.
#pragma once

#include "core/format.h"
#include "geometry/solid.h"

// A 2-D scene is its own slice, at z = 0.
typedef struct {
    Axis normal;
    double position; // m
} Slice;

// The view's slice; in the middle of a domain that does not reach that far.
Slice slice_of_view(const View *view, const Grid *grid);

// "z = 250 nm"
ShortText slice_text(Slice slice);

// A point or a size, in the slice's own coordinates.
typedef struct {
    double at[AXES_2D];
} SlicePoint;

SlicePoint slice_flatten(Slice slice, const double point[AXES_3D]);
// The inverse, for a point on the slice.
void slice_lift(Slice slice, const double flat[AXES_2D], double point[AXES_3D]);

// The domain along the slice's own x and y.
Bounds slice_domain(Slice slice, const Grid *grid);

// The least and the greatest width of a cell along those two axes.
double slice_smallest_cell(Slice slice, const Grid *grid);
double slice_largest_cell(Slice slice, const Grid *grid);

// Whether the box between two opposite corners comes within half a cell of the slice.
bool slice_meets(Slice slice, const Grid *grid, const double a[AXES_3D], const double b[AXES_3D]);

// Appends the 2-D shapes that the slice cuts out of a shape and its copies, in the slice's own
// coordinates. They share the shape's data. False if memory ran out.
bool slice_cut_shape(Slice slice, const Grid *grid, const Shape *shape, FlatShapes *cuts);
