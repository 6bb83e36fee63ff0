// Conductors are stepped with the surface resistance of one frequency. Where nothing else takes
// energy, 1 / Q is proportional to it, so each resonance can be given that of its own frequency.
#pragma once

#include "analysis/spectra.h"

// Changes the `q` of a resonance monitor's result if that is so, and says that it did.
void wall_q_correct(const Model *model, Result *result, Report *report);
