// Multiplies the forward and the adjoint field within a design, as reciprocity.h says, and carries
// the product back through the mixing and the projection.
#pragma once

#include "sim/record.h"

// Adds to the derivatives by the filtered densities of design number `design`. False if memory ran
// out.
bool overlap_add(const Record *forward, const Record *adjoint, const AdjointSource *source,
                 size_t design, double *by_filtered);
