// An antenna's gain, realised gain and radiation efficiency (IEEE Std 145). Of the first excited
// port's incident power, the antenna accepts 1 - |S11|².
#pragma once

#include "analysis/spectra.h"

// Adds the columns to a far field. Returns the one in which gain_measure expects the radiated
// power, or NULL if memory ran out.
const Column *gain_append_columns(Result *result, Pool *pool);
// Fills them. `network` is the result of the S-matrix.
Status gain_measure(const Spectra *spectra, const Result *network, Pool *pool, Result *result,
                    Report *report);
