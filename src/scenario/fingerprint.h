#pragma once

#include <stdint.h>

#include "scenario/scenario.h"

// A hash of all that decides the fields and the measurements after a given step. Comments, layout,
// the choice of units, the run's length, [view] and [output] are not part of it.
uint64_t scenario_fingerprint(const Scenario *scenario);
