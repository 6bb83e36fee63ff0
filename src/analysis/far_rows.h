// The rows of a far field's result.
#pragma once

#include "analysis/result.h"

// Of peaks that are equal but for rounding, the first.
size_t far_peak_row(const Result *result, const double *values);
// "towards 90°, at 2.4 GHz"
const char *far_row_text(const Result *result, size_t row, Pool *pool);
// What plots show, in dB: the gain if there is one, and else the value.
const Column *far_level_column(const Result *result);
