// Estimates the truncation error of a pulse's DFT. After the pulse the sums are read now and then,
// at steps that the stop rule fixes, and their last changes are extrapolated.
#pragma once

#include "core/projection.h"
#include "sim/stop_rule.h"

// The last few readings, as the projections of each monitor's sums at each frequency. It starts
// zeroed.
typedef struct {
    int64_t steps[KEPT_READINGS];        // the latest first; 0: none
    double energies[KEPT_READINGS];      // of the waves
    DftProjection sums[][KEPT_READINGS]; // for each of the problem's frequencies
} DftReadings;

size_t readings_bytes(const Model *model);

// Copies the DFT sums of a pulse, which end at `step`, to the host, and adds what a static field
// would add after that step.
Status readings_fetch_sums(Simulation *simulation, int64_t step, Report *report);
// The energy must have been checked at this step.
Status readings_take(Simulation *simulation, Report *report);
// Sets the simulation's `missing` from the sums, which end at `step`, if the readings can tell.
Status readings_estimate(Simulation *simulation, int64_t step, bool *estimated, Report *report);
// Right after a reading: whether all sums are good enough for a gradient. An adjoint run then
// stops, whatever still rings at other frequencies.
bool readings_have_settled(Simulation *simulation);
// At a step at which the energy has decayed: puts the stop off if some sum is still incomplete.
Status readings_defer_stop(Simulation *simulation, Report *report);
