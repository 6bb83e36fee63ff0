// Estimates the grid's error from one more run on a coarser grid, by Richardson extrapolation
// (Richardson, Phil. Trans. R. Soc. A 210, 307, 1911).
#pragma once

#include "analysis/coarsening.h"
#include "analysis/result.h"

// Gives the columns their `extrapolated` and `error`, and warns of those that get no estimate.
Status extrapolation_apply(Results *base, const Results *coarse, Coarsening coarsening,
                           Report *report);
// Gives them their own values and infinite errors, so that all runs of a sweep have the same
// columns.
Status extrapolation_decline(Results *base, Report *report);
