// What the program needs of memory besides a simulation, so that it is counted before any step.
#pragma once

#include "analysis/other_grids.h"

// The options with the reserve of a single run, or of a sweep.
SimulationOptions budget_options(const Scenario *scenario, SimulationOptions options);

// Refuses a study whose largest other grid does not fit beside the scenario's own. Mistakes in the
// scenario itself are left to its set-up.
Status budget_check_study(GridStudy study, const Scenario *scenario,
                          const SimulationOptions *options, Report *report);
