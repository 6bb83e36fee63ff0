// Broadband TF/SF currents, for an incident wave whose profile changes with the frequency.
//
// Each current is a finite impulse response (FIR) filter: a sum of delayed copies of the source's
// analytic signal, with complex weights that are fitted to the wanted spectrum by damped least
// squares. All currents share the copies.
#pragma once

#include "sources/builder.h"
#include "sources/tfsf.h"

enum { FIR_FREQUENCIES = 16 };

// The frequencies, in Hz and rising, at which a spectrum is wanted. A continuous wave has one.
typedef struct {
    double hertz[FIR_FREQUENCIES];
    size_t count;
} FirBand;

// The incident wave at one pair of the TF/SF boundary, for a waveform whose spectrum is 1.
typedef struct {
    TfsfPair pair;
    double delay;                      // s: about when the wave passes
    double complex e[FIR_FREQUENCIES]; // at `inside`
    double complex h[FIR_FREQUENCIES]; // at `between`
} IncidentSample;

typedef LIST(IncidentSample) IncidentSamples;

FirBand fir_band(const Excitation *excitation);

// Adds the currents that make this wave, and sets the builder's lag.
Status fir_source_add(SourceBuilder *builder, const IncidentSamples *samples, Report *report);
