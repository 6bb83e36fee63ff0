// Where each monitor takes its samples, and whether the scenario meets its needs.
#pragma once

#include "model/sampling.h"

// Fills the sampler's faces or corners, given its frequencies. The sources must be built.
Status placement_choose(const Model *model, const Monitor *monitor, Sampler *sampler,
                        Report *report);

// The rectangle of a field or closed flux monitor, in metres. Its default is the whole domain.
void monitor_rectangle(const Grid *grid, const Monitor *monitor, double low[PLANE_AXES],
                       double high[PLANE_AXES]);

// A site in the middle of a face: in slot Z just before it, or in face_slot.
Site face_middle(const Face *face, Slot slot);
