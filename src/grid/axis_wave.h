// Plane waves on a graded grid, by separation of variables. In one medium, the product of one
// function u along each axis solves the grid's equations exactly, if each obeys
//
//   u(after) - u(before) = i k w u
//
// at all lines and middles of cells, where `before` and `after` lie half a cell away and w apart.
// The differences then act as i k, so the k of the three axes form the wave vector of the medium as
// the cells go to 0, and E and H are polarised as in that medium. Cells that change in width
// reflect about Δ(k w)² / 16 of such a wave. Lengths are those of the corrected grid, over the
// reference length.
#pragma once

#include <complex.h>

#include "grid/grid.h"

// Its points are the lines and the middles of the cells, from a little outside the domain on.
typedef struct {
    int64_t count;
    double *places; // from the domain's low edge
    double complex *values;
} AxisWave;

// If memory runs out, the pool's `failed` is set.
AxisWave axis_wave_create(const Grid *grid, Axis axis, Pool *pool);
// The point of a slot's index, or the nearest that there is.
int64_t axis_wave_point(const Grid *grid, Slot slot, Axis axis, double index);
// The width w at a point.
double axis_wave_width(const AxisWave *wave, int64_t point);
// The point midway between the first and the last of the smallest cells.
int64_t axis_wave_finest(const AxisWave *wave);

// Among equal cells of a width w, a wave of amplitude 1 carries this share of the power that it has
// as the cells go to 0.
static inline double complex power_share(double complex k, double width) {
    return csqrt(1 - k * k * width * width / 4);
}

// The wave that comes in at the line `entry` with the amplitude 1, and leaves at the point `exit`
// with nothing coming back. Only the points from one to the other are set. The sign of Re k is that
// of exit - entry.
void axis_wave_pass(AxisWave *wave, double complex k, int64_t entry, int64_t exit);
// The wave that travels one way at the point `anchor`, where it is 1.
void axis_wave_anchor(AxisWave *wave, double k, int64_t anchor);

// A way along an axis, for the wave without its reflections (the WKB approximation).
typedef struct {
    double length, second, fourth; // the integrals of 1, w² and w⁴, which are negative backwards
    double widening;               // w² at its end, less that at its start
} AxisPath;

// Between two positions of the true grid, in metres.
AxisPath axis_path(const Grid *grid, Axis axis, double from, double to);
// The logarithm of u at the end over u at the start.
double complex axis_path_exponent(const AxisPath *path, double complex k);
