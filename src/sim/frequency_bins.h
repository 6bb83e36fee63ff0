// What turns a monitor's DFT sums into phasors at each frequency, and how far they can be trusted.
#pragma once

#include <complex.h>

#include "sim/record.h"

// Whether a frequency's result is reliable, or why not.
typedef enum { TRUST_RELIABLE, TRUST_WEAK_SOURCE, TRUST_CUT_SHORT, TRUST_ECHO, TRUST_COARSE } Trust;

typedef struct {
    double hertz;
    double complex factor[PHASE_COUNT]; // from a DFT sum to a phasor, in the kernels' units
    Trust trust;
} FrequencyBin;

// Writes one for each of the monitor's frequencies.
void frequency_bins_fill(const Record *record, size_t monitor, FrequencyBin *bins);
