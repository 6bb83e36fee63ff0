// The absorbed power density of a field monitor, (ω / 2) (ε" |E|² + μ" |H|²). It is found at the
// Yee sites, with the ε and μ that each is stepped with, since E jumps at a face. The densities are
// then averaged over the points' boxes, so their integral is the power that the grid loses there.
#pragma once

#include "analysis/spectra.h"

// Adds the map and the column `absorbed_power` to a result that has its other maps and its summary.
Status absorption_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report);
