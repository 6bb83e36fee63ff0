// From the derivatives by the DFT sums to the currents of the adjoint run.
#pragma once

#include "model/model.h"

// The sums before the designs' own, which are all that an objective can depend on.
size_t weights_sum_count(const Model *model);
// Leaves out the sites and the frequencies on which nothing depends. False if memory ran out.
bool weights_gather(const Model *model, const double complex *by_sums, Pool *pool,
                    AdjointWeights *weights);
