// The frequencies at which a monitor takes its spectrum. A planned model is enough to know them.
#pragma once

#include "sources/currents.h"

// Whether it gives none of `frequencies`, `band` and `count`.
bool names_no_frequencies(const Monitor *monitor);

// 0 for a monitor that has no spectrum.
size_t frequency_count(const Model *model, const Monitor *monitor);
// In Hz, for k below frequency_count.
double frequency_at(const Model *model, const Monitor *monitor, size_t k);

// The monitor's own band, or else the sources'.
Band monitor_band(const Model *model, const Monitor *monitor);
