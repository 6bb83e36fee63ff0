// Checks a scenario against its planned grid, before anything is built.
#pragma once

#include "model/model.h"

enum { LEAST_CELLS_PER_WAVELENGTH = 4, FAIR_CELLS_PER_WAVELENGTH = 10 };

// Reports every mistake that shows in the planned grid: points outside the domain, too few cells
// per wavelength, a run without end, and materials that the grid cannot step.
Status checks_run(const Model *model, Report *report);
