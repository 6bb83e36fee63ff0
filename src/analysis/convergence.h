// Estimates the grid's error from two more runs on finer grids, by Richardson extrapolation
// (Roache, Journal of Fluids Engineering 116, 405, 1994).
#pragma once

#include "analysis/other_grids.h"
#include "analysis/result.h"
#include "model/model.h"

// Gives the columns their `extrapolated` and `error`, and warns of those that do not converge yet.
// `unfitted` holds the results of the base's grid with the library's own poles, and may be `base`.
// `model` is that of the base run.
Status convergence_apply(Results *base, const Results *unfitted, const Results finer[FINER_GRIDS],
                         Refinement refinement, const Model *model, Report *report);
