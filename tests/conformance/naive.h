// The equations of core/problem.h, in double precision, with no code in common with kernels/.
#pragma once

#include "conformance/trial.h"

// The state after all of the trial's steps, rounded to Reals only at the end.
Snapshot naive_solve(Trial *trial);

// An element of a coefficient array, which may be NULL.
static inline double coefficient(const Real *values, int64_t cell) {
    return values == NULL ? 1 : values[cell];
}
// Where the psi along an axis of a slot's update lies in its array, or -1 outside the CPML.
int64_t naive_psi_element(const Problem *problem, Slot slot, Axis axis, Cell cell);
