// Which value a picture shows at full colour.
#pragma once

#include <stddef.h>

#include "scenario/scenario.h"

// A magnitude that all but a few of the values stay below, so that a source's own cell does not set
// the scale. NaNs are skipped. A film's range is the largest of its frames' ranges.
double range_estimate(ViewField field, const float *values, size_t count);
