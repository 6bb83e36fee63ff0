// The running discrete Fourier transform (DFT) of the fields (Furse and Gandhi, IEEE Microwave and
// Guided Wave Letters 5, 326, 1995): how often it takes a sample, and with which window.
#pragma once

#include "sources/excitations.h"

// The steps over which the sums are gathered: those after `first`, up to and with `last`. Pulses
// have one window with no end. Continuous waves have one window after another, each starting from
// empty sums, and the run stops at the end of one.
typedef struct {
    int64_t first;
    int64_t last; // 0: no end
} DftWindow;

// The half width of the sin⁴ window's main lobe, in units of one over its length.
static const double WINDOW_MAIN_LOBE = 3;

// The most steps between samples at which nothing aliases into a monitor's frequencies.
int64_t dft_stride_of(const Scenario *scenario, const Excitations *excitations, double dt);

// The window's weight for the fields after a step: 1 for pulses, sin⁴ for one with an end.
double dft_weight(DftWindow window, int64_t step);
