// What goes to stdout.
#pragma once

#include "export/outcome.h"

void describe_devices(void);
// The grid, time step, length and memory of a run that has not started.
void describe_plan(const Scenario *scenario, const Simulation *simulation);
// Follows the plan of the run `shown`.
void describe_sweep_plan(const Sweep *sweep, size_t shown);
// How a run ended, one line for each result, and where the files are.
void describe_outcome(const Outcome *outcome, const Folder *folder);
