// Takes the dispersion correction out of pictures, so that they show the materials as given.
#pragma once

#include "model/dispersion_correction.h"

// Each value is divided by the factor on the stepped ε at its place, which is interpolated between
// those of the materials. `values` may be `epsilons`. False if memory ran out.
bool plain_epsilon_restore(const DispersionCorrection *correction, const float *epsilons,
                           float *values, size_t count);
