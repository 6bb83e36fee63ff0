// Estimates the grid's error from two more runs on finer grids, by Richardson extrapolation
// (Roache, Journal of Fluids Engineering 116, 405, 1994).
#pragma once

#include "analysis/result.h"

enum { FINER_GRIDS = 2 };

// How many times smaller the cells of the finer grids are.
typedef struct {
    double factors[FINER_GRIDS];
} Refinement;

// Both keep the domain a whole number of cells.
Refinement convergence_refinement(const Grid *grid, SimulationStatus end);

// The scenario of a finished run on a finer grid, with no refit, and with only the monitors that
// get an estimate. It shares memory with `scenario` and `pool`, and is not to be freed. Check the
// pool's `failed`.
Scenario convergence_scenario(const Scenario *scenario, const Grid *grid, SimulationStatus end,
                              double factor, Pool *pool);

// Gives the columns their `extrapolated` and `error`, and warns of those that do not converge yet.
// `unfitted` holds the results of the base's grid with the library's own poles, and may be `base`.
Status convergence_apply(Results *base, const Results *unfitted, const Results finer[FINER_GRIDS],
                         Refinement refinement, Report *report);
