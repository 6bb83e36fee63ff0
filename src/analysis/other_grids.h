// The scenario of a finished run on the other grids of --converge and --extrapolate.
#pragma once

#include "sim/simulation.h"

// The values enter the keys of a sweep's checkpoint.
typedef enum { STUDY_NONE, STUDY_CONVERGE, STUDY_EXTRAPOLATE } GridStudy;

enum { FINER_GRIDS = 2 };

// How many times smaller the cells of the finer grids are.
typedef struct {
    double factors[FINER_GRIDS];
} Refinement;

// Both keep the domain a whole number of cells.
Refinement refinement_of(const Grid *grid, SimulationStatus end);

// Whether any monitor gives a spectrum or resonances.
bool has_estimates(const Scenario *scenario);

// These two keep only the monitors that get an estimate. They share memory with their arguments,
// and are not to be freed. Check the pool's `failed`.

// With cells `factor` times smaller, and no refit. `scenario` is that of the base run.
Scenario finer_scenario(const Scenario *scenario, const Simulation *base, SimulationStatus end,
                        double factor, Pool *pool);
// With cells about `ratio` times larger, and the base run's own materials, poles and conductors.
Scenario coarser_scenario(const Simulation *base, SimulationStatus end, double ratio, Pool *pool);
