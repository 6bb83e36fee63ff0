// Conformal conductors in 2-D, where the limit is Gershgorin's bound on each site of the z
// component.
#pragma once

#include "media/cut_cells.h"

// Scales inverse_material.
void cut_squares_scale(const CutCells *cuts);
