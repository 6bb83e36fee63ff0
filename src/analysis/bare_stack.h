// What a plane wave's layers absorb within a monitor's faces when nothing else is there.
#pragma once

#include "analysis/spectra.h"

// Writes the power, one a frequency, that the first source's incident field carries through the
// monitor's total-field faces, as spectra_power would give it. False if memory ran out.
bool bare_stack_power(const Spectra *spectra, double *power);
