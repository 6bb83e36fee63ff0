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
// The same under a straight ramp of the same length.
double complex ramped_signal(double frequency, double time);
PulseExtent continuous_extent(double frequency);

// One Gaussian in a spectrum: its centre and standard deviation in Hz.
typedef struct {
    double carrier, spread;
} Lobe;

enum { MOST_LOBES = 10 };

// A wide band takes several lobes, from the highest down.
typedef struct {
    Lobe lobes[MOST_LOBES];
    int count;
    PulseExtent extent;
} GaussianPulse;

// An analytic one has next to nothing at negative frequencies.
GaussianPulse gaussian_covering(Band band, bool is_analytic);
GaussianPulse gaussian_of_lobe(Lobe lobe);
// A plain Gaussian, which is as short for any low end of the band. It has no imaginary part.
GaussianPulse gaussian_from_dc(Band band);
// Each lobe with a carrier is a sine under a Gaussian in the real part, and has no DC.
double complex gaussian_signal(const GaussianPulse *pulse, double time);

double ricker_value(double frequency, double time);
PulseExtent ricker_extent(double frequency);

// A Gaussian's derivative, scaled to a peak of 1.
double gaussian_dot_value(double frequency, double time);
PulseExtent gaussian_dot_extent(double frequency);
