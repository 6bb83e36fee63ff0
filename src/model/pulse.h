// The built-in waveforms, as functions of the time in seconds since they began.
#pragma once

#include <complex.h>

#include "scenario/scenario.h"

// What a waveform covers.
typedef struct {
    Band band;
    double highest;  // Hz: where its spectrum has fallen by 100 dB
    double duration; // s: until it has ended, or become steady
} PulseExtent;

// Tends to exp(-iωt). Neither part has any DC, which would leave a charge behind.
double complex continuous_signal(double frequency, double time);
PulseExtent continuous_extent(double frequency);

// Its real part is a sine under a Gaussian. Neither part has any DC.
double complex gaussian_signal(Band band, double time);
PulseExtent gaussian_extent(Band band);

double ricker_value(double frequency, double time);
PulseExtent ricker_extent(double frequency);
