// A piecewise linear signal, which is 0 outside its points. All of this is exact for any spacing.
#pragma once

#include <complex.h>

#include "core/pool.h"

typedef struct {
    const double *times, *values; // the times never fall
    const double *areas;          // the integral up to each point; NULL until polyline_integrate
    size_t count;
} Polyline;

// False if memory ran out.
bool polyline_integrate(Polyline *line, Pool *pool);
// The largest magnitude.
double polyline_largest(const Polyline *line);
// Leaves out the points up to the magnitude `faint` at either end, all but the innermost. Some
// value must be larger.
Polyline polyline_trimmed(Polyline line, double faint);

// For a time within the line.
double polyline_value(const Polyline *line, double time);
// The mean from time - width / 2 to time + width / 2. It needs the areas.
double polyline_mean(const Polyline *line, double time, double width);
// The Fourier transform: the integral of value(t) exp(+iωt) dt.
double complex polyline_transform(const Polyline *line, double frequency);

static inline double polyline_duration(const Polyline *line) {
    return line->times[line->count - 1] - line->times[0];
}
