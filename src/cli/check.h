#pragma once

#include "cli/console.h"
#include "job/job.h"

// --check: makes the checks of a run, prints its plan and draws geometry.png.
Status check_scenario(const Scenario *scenario, const JobOptions *options, Console *console);
// The printing and the drawing alone.
Status check_show(const Scenario *scenario, const Simulation *simulation, Console *console);
