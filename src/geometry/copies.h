// The copies of a shape along one axis: those of its array (`repeat` and `pitch`), and its periodic
// images. Painting and drawing both find theirs here.
#pragma once

#include "geometry/bounds.h"
#include "grid/grid.h"
#include "scenario/scenario.h"

// Whole numbers are held as doubles, since a shape may span any number of periods.
typedef struct {
    double first, count;
    double step; // m
} Copies;

// How far copy k, counted from 0, is moved.
static inline double copies_offset(Copies copies, int64_t k) {
    return (copies.first + (double)k) * copies.step;
}

// The copies in a shape's array that meet a window, given the bounds of the first.
Copies copies_in_array(const Shape *shape, Axis axis, const Bounds *first, const Bounds *window);
// The periodic images of some bounds that meet a window. A period of 0 leaves the bounds alone.
Copies copies_in_periods(double period, Axis axis, const Bounds *bounds, const Bounds *window);
// Of more than `most` copies, the middle ones.
Copies copies_middle(Copies copies, double most);

// The bounds of a shape's whole array.
Bounds array_bounds(const Shape *shape, Bounds first);

// 0 unless the axis is periodic.
static inline double period_along(const Grid *grid, Axis axis) {
    return grid_is_periodic(grid, axis) ? grid->to[axis] - grid->from[axis] : 0;
}
