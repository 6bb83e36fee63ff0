#pragma once

#include "cli/console.h"
#include "cli/options.h"

// Checks every value of the scenario's sweep. Unless the task is --check, it then makes the runs,
// together with any other processes, and writes the files. No window opens.
Status sweep_run(Scenario *scenario, const Options *options, Cluster cluster, Console *console);
