// Finds the cheapest material that matches samples of ε(f).
#pragma once

#include "media/fit_terms.h"

// The cost is the count of numbers that a site stores: one for a Drude or a Debye term, and two for
// a Lorentz term. At one cost, a fit without conductivity comes first. False if no fit of at most
// `most_cost` was found within the allowed errors, or if memory ran out, which fails the pool.
bool fit_cheapest(FitTarget target, FitLimits limits, int most_cost, Pool *pool, Fit *fit);

// For samples that may allow no fit within the errors. Then, and also before then unless `insists`,
// a term must lower the misfit by enough to be worth its cost. False if memory ran out.
bool fit_worthwhile(FitTarget target, FitLimits limits, bool insists, Pool *pool, Fit *fit);
