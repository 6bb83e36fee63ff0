// Walls and absorbers, as changes to the coefficients.
//
// An absorber damps D and B at one rate, which rises with depth. The impedance stays what it is in
// any material, so a wave that arrives head-on enters without reflection.
#pragma once

#include "grid/grid.h"
#include "scenario/scenario.h"

bool sides_include(const Grid *grid, Boundary boundary);

// The absorbers are graded for a medium of this index. Either array may be NULL if no side changes
// it.
void sides_apply(const Grid *grid, double index, Slot slot, Real *inverse_material,
                 Real *loss_factor);
