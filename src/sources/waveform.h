// A source's signal in time, with a peak of about 1. The source's amplitude is not part of it.
#pragma once

#include <complex.h>

#include "core/pool.h"
#include "core/report.h"
#include "grid/grid.h"
#include "scenario/scenario.h"
#include "sources/pulse.h"
#include "sources/stepped_table.h"

// A waveform with what follows from it. Times are in seconds and include the delay.
typedef struct {
    const Waveform *waveform;
    Band band;        // what it serves; low = high for a continuous wave
    double frequency; // Hz: where its spectrum peaks, or the middle of its band
    double peak;      // the size of its spectrum there; for a file, the largest
    // Hz: above this the spectrum is negligible (-100 dB; a file's: -80 dB). It may be infinite.
    double highest;
    double start, end; // it is 0 before `start`; from `end` on it is 0, or steady if continuous
    double lead;       // how long a file's zeros last before `start`
    GaussianPulse gaussian;
    SteppedTable table; // of a file; only its rows are known before excitation_step_table
    // The Hilbert transform of a wavelet or a file, in the time since `start`. It is empty where
    // only the real part is used.
    Polyline quadrature;
} Excitation;

// The waveform must outlive the excitation. `release` is that of RunLength.
Status excitation_build(const Source *source, int64_t release, Pool *pool, Excitation *excitation,
                        Report *report);
// From here on a file's values and spectrum are those of stepped_table.h, except in release 1. Its
// `start` must be final. False if memory ran out.
bool excitation_step_table(const Source *source, const Grid *grid, Pool *pool,
                           Excitation *excitation);

// A Gaussian excitation with another pulse, which begins at the same time. It has no `peak`.
Excitation excitation_with_pulse(const Excitation *given, GaussianPulse pulse);

double excitation_value(const Excitation *excitation, double time);

// The analytic signal, whose real part is the value: a steady wave is exp(i phase - iω (t -
// start)). A complex weight w thus drives Re(w signal) = Re w Re signal - Im w Im signal.
double complex excitation_analytic(const Excitation *excitation, double time);

// The integral of value(t) exp(+iωt) dt, in seconds. For a continuous wave it is the phasor of the
// steady wave, exp(i phase + iω start), whatever the frequency asked for.
double complex excitation_spectrum(const Excitation *excitation, double frequency);

// The spectrum's size as a share of its peak; 0 above `highest`, and where the steps alias it.
double excitation_level(const Excitation *excitation, double frequency);
// A source serves the frequencies with at least this level. A Ricker's band ends at -40 dB.
static const double WEAK_LEVEL = 0.0099;

// Whether two waveforms differ in no more than delay and phase.
bool waveforms_alike(const Waveform *a, const Waveform *b);
