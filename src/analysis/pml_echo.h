// How much the PML sends back, estimated from the fields at monitors/pml_samples.h.
#pragma once

#include "analysis/ringdown.h"
#include "sim/record.h"

// Whether what the PML takes from a resonance's tail, or gives to it, may be much of its decay. The
// resonance was found in the rows from `first_row` on.
bool pml_echo_spoils_q(const Record *record, size_t monitor, int64_t first_row,
                       Resonance resonance);
