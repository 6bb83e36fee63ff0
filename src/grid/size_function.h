// The size function h(x) of a graded axis: the widest cell that is wanted at each place. It is the
// lower envelope of the limits and of ramps with the slope ln(growth), on which cells of equal
// ∫ dx / h grow by exactly that ratio.
#pragma once

#include "grid/grading.h"

// From a knot to the next, h is the least of the knot's `cap` and the ramps from both.
typedef struct {
    double at, size, cap;
} Knot;

typedef struct {
    LIST(Knot) knots;
    double slope;
    bool periodic;
} SizeFunction;

// With knots on the domain's edges and on all anchors, which are sorted. False if memory ran out.
bool size_function_create(AxisDemands *demands, SizeFunction *function);
// Lowers the sizes to the ramps from all knots, after some have been lowered.
void size_function_spread(SizeFunction *function);

// The part between two knots, with h held below `cap`.
typedef struct {
    const Knot *first, *last;
    double slope, cap;
} Stretch;

// ∫ dx / h
double stretch_cells(Stretch stretch);
// The cap at which that integral is `cells`, which is no less than it is without one. So the
// largest cells shrink to fit, and those that set the time step stay.
double stretch_fitting_cap(Stretch stretch, double cells);
// Writes the `count` places at which the integral is first, first + step, ...
void stretch_lines(Stretch stretch, double first, double step, int64_t count, double *lines);
