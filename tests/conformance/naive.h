// The equations of core/problem.h, in double precision, with no code in common with kernels/.
#pragma once

#include "conformance/trial.h"

// The state after all of the trial's steps, rounded to Reals only at the end.
Snapshot naive_solve(Trial *trial);

static inline double material_of(const Problem *problem, Slot slot, int64_t cell) {
    return problem->inverse_material[slot] ? problem->inverse_material[slot][cell] : 1;
}

static inline double conductance_of(const Problem *problem, Slot slot, int64_t cell) {
    return problem->conductance[slot] ? problem->conductance[slot][cell] : 0;
}

// A field or a psi of a cell, or NULL if the cell lacks it.
Real *snapshot_value(const Problem *problem, const Snapshot *state, const StateBox *what,
                     Cell cell);
