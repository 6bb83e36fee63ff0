// After a pulse, the fields and the Fourier sums are read now and then, to see how much they still
// change. The stop rule fixes the steps.
#pragma once

#include <complex.h>

#include "sim/stop_rule.h"

enum { SUM_BUCKETS = 8 };

// Of one monitor's sums at one frequency.
typedef struct {
    double complex buckets[SUM_BUCKETS];
} DftProjection;

// A checkpoint holds its bytes. All zero, it stands for no readings.
typedef struct {
    int64_t steps[KEPT_READINGS];        // the latest first; 0: none
    double energies[KEPT_READINGS];      // of the waves
    DftProjection sums[][KEPT_READINGS]; // for each of the problem's frequencies
} DftReadings;

size_t readings_bytes(const Model *model);

// Copies the sums of a pulse, which end at `step`, to the host, and adds the static field's rest.
Status readings_fetch_sums(Simulation *simulation, int64_t step, Report *report);
// The watch must hold the energy at this step.
Status readings_take(Simulation *simulation, Report *report);
// Sets the simulation's `missing` from the host's sums, which end at `step`. False if the readings
// cannot tell.
bool readings_estimate(Simulation *simulation, int64_t step);
