// The gradient follows a design through the media alone. This refuses the scenes in which a design
// also changes a source, a port's mode, a probe's weights or the PML.
#pragma once

#include "model/model.h"

// The model must be built for gradients.
Status coverage_check(const Model *model, Report *report);
