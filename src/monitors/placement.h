// Where each monitor takes its samples, and whether the scenario meets its needs.
#pragma once

#include "monitors/dft.h"

// Fills the sampler's faces or corners, given its frequencies. The sources must be built.
Status placement_choose(const Model *model, const Monitor *monitor, Sampler *sampler,
                        Report *report);

// The box of a field or closed flux monitor, in metres. Its default is the whole domain.
void monitor_box(const Grid *grid, const Monitor *monitor, double low[AXES_3D],
                 double high[AXES_3D]);
