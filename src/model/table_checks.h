// Warnings about waveform tables that may not do what their author meant.
#pragma once

#include "model/model.h"

// It needs the excitations only.
void table_checks_units(const Model *model, Report *report);
// The grid is laid out for the band, but a table with edges or DC is strong far outside it. It
// needs the monitors' frequencies.
void table_checks_band(const Model *model, Report *report);
