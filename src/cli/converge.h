// --converge: repeats a finished run on finer grids, which write nothing.
#pragma once

#include "analysis/result.h"
#include "cli/run.h"

// Adds the estimates to the base run's results. After a failure or a signal they are as they were.
Status converge_results(const Run *base, const SimulationOptions *options, Results *results);
