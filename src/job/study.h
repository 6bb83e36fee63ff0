// --converge and --extrapolate: repeat a finished run on other grids, which write nothing.
#pragma once

#include "analysis/other_grids.h"
#include "analysis/result.h"
#include "job/run.h"

// "--converge" or "--extrapolate"
const char *study_flag(GridStudy study);

// Adds the estimates to the base run's results. After a failure or an interrupt they are as they
// were. If no coarser grid can run, a warning says so and the errors are infinite.
Status study_results(GridStudy study, const Run *base, const SimulationOptions *options,
                     Results *results);
