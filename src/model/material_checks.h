// Warns of materials that the grid cannot step as they were given.
#pragma once

#include "model/model.h"

void material_checks_run(const Model *model, Report *report);
