#pragma once

#include "model/model.h"

// Fills the problem's stretches. Sets the model's `pool.failed` if memory runs out.
void cpml_build(Model *model, Report *report);
