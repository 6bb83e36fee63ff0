// Currents whose strength and phase vary over a source's band.
//
// Each is a short filter: a sum of delayed copies of the source's analytic signal, with complex
// weights that are fitted to the wanted spectrum by least squares. All currents share the copies.
#pragma once

#include "sources/tfsf.h"

enum { FILTER_FREQUENCIES = 16 };

// The frequencies, in Hz and rising, at which a spectrum is wanted. A continuous wave has one.
typedef struct {
    double hertz[FILTER_FREQUENCIES];
    size_t count;
} FilterBand;

// A link and the incident wave on it, for a waveform whose spectrum is 1.
typedef struct {
    TfsfPair link;
    double delay;                         // s: about when the wave passes
    double complex z[FILTER_FREQUENCIES]; // at the inside site
    double complex g[FILTER_FREQUENCIES]; // counted from outside to inside
} IncidentSample;

typedef LIST(IncidentSample) IncidentSamples;

FilterBand filter_band(const Excitation *excitation);

// Adds the currents that launch the wave, and sets the launch's lag.
Status filter_feed(Model *model, const Excitation *excitation, const IncidentSamples *links,
                   SourceInfo *launch, Report *report);
