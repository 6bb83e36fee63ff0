// Which value a picture shows at full colour.
#pragma once

#include <stddef.h>

#include "scenario/scenario.h"

// Whether a 3-D scene has current sources: around them the field rises as 1/r³, far above the
// waves.
bool range_has_near_fields(const Scenario *scenario);
// Whether it has point or line sources.
bool range_has_dipoles(const Scenario *scenario);

// A magnitude that all but a few of the values stay below, so that a source's own cell does not set
// the scale; `near_fields` leaves more of them above. NaNs are skipped. A film's range is the
// largest of its frames' ranges.
double range_estimate(ViewField field, bool near_fields, const float *values, size_t count);
// The same for voxels. Each counts by its amplitude, so that it does not matter how little of the
// volume a guided wave fills. With `dipoles`, their near fields are left above it.
double range_of_volume(ViewField field, bool dipoles, const float *values, size_t count);
