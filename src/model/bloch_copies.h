// Lays a problem out as the copies of core/bloch.h.
#pragma once

#include "model/model.h"

// `margin` is the ghosts beyond those that the steps between two refreshes spoil.
BlochCopies bloch_copies_of(const Grid *grid, const BlochWaves *waves, int64_t margin);
// Turns the model's `folded` into its `problem`. The sums and the probes keep their order. Sets the
// pool's `failed` if memory ran out.
void bloch_copies_build(Model *model);
