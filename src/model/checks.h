#pragma once

#include "model/model.h"

// Reports every mistake that shows in the planned grid: points outside the domain, too few cells
// per wavelength, a run without end, and library materials outside their band.
Status checks_run(const Model *model, Report *report);
