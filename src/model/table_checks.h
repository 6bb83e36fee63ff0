// Warnings about waveform tables that may not do what their author meant.
#pragma once

#include "model/model.h"

// It needs the excitations only.
void table_checks_units(const Model *model, Report *report);
