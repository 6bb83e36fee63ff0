// Finds materials whose poles lie so far above the sources' band that they set the time step.
#pragma once

#include "model/model.h"

Status time_step_check(const Model *model, Report *report);
