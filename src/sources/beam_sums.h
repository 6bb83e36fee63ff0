// A beam's field on its launch plane at one frequency, as a separable sum of its plane waves.
//
// The plane's sites lie in rows along its first axis. The sum along the second axis is taken once
// for each row, which leaves one term a site for each wave along the first.
#pragma once

#include "sources/beam_spectrum.h"

// The sites of the E along one axis of the plane.
typedef struct {
    Slot slot;
    Box box;
    size_t columns, rows;
} BeamSheet;

// E, and the H that goes with it.
typedef struct {
    double complex e, h;
} FieldPair;

typedef struct {
    size_t waves;                        // along the first axis
    double complex *columns[PLANE_AXES]; // [sheet][column][wave]: each wave along a row
    FieldPair *rows[PLANE_AXES];         // [sheet][row][wave]: its size in each row
} BeamSums;

// The sum of evenly spaced waves repeats the beam to its sides. This many along an axis keep those
// copies from coming within `half_width` of its position.
double beam_sums_waves(const BeamSpectrum *spectrum, size_t plane_axis, double half_width);

// If memory runs out, the pool's `failed` is set.
BeamSums beam_sums_create(const BeamSpectrum *spectrum, const BeamSheet sheets[PLANE_AXES],
                          const double half_widths[PLANE_AXES], Pool *pool);
FieldPair beam_sums_field(const BeamSums *sums, size_t sheet, size_t column, size_t row);
