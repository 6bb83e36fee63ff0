// Warnings about waveform tables that may not do what their author meant.
#pragma once

#include "model/model.h"

// For a planned model: units that the table's header leaves in doubt.
void table_checks_units(const Model *model, Report *report);
// The grid is laid out for the band, but a table with edges or DC is strong far outside it. This
// is for a built model, whose monitors may reach there.
void table_checks_band(const Model *model, Report *report);
