#pragma once

#include <stdint.h>

#include "scenario/scenario.h"

// A hash of all that decides the fields and the measurements after a given step. Comments, layout,
// the choice of units, the run's length, [view] and [output] are not part of it.
uint64_t scenario_fingerprint(const Scenario *scenario);
// The same for the domain, the time step, the materials and the shapes alone.
uint64_t scenario_geometry_fingerprint(const Scenario *scenario);
// The same with the run's length and the monitors' names: all that decides a finished run's
// results.
uint64_t scenario_results_fingerprint(const Scenario *scenario);
// The same with the sweep's values.
uint64_t scenario_sweep_fingerprint(const Scenario *scenario);
