#pragma once

#include "cli/console.h"
#include "cli/options.h"

// Runs a scenario as the options say, and writes all that it asks for. If that is nothing and there
// is no window, the scenario gets the default frames.
Status job_run(Fdtd *fdtd, const Options *options, Console *console);
