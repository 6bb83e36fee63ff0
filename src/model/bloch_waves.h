// Chooses the wave vectors of a run with Bloch sides.
#pragma once

#include "model/model.h"

// The materials and the time step must be final.
Status bloch_waves_choose(Model *model, Report *report);
// The cosine of the angle of a slanted wave between periodic sides, or else 1.
double bloch_waves_cosine(const Model *model);
