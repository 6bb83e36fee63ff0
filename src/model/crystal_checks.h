// Refuses the sources and monitors whose formulas need an isotropic medium, where a crystal is
// around them. sources/crystal_wave.h does that for plane waves.
#pragma once

#include "model/model.h"

void crystal_checks_run(const Model *model, Report *report);
