// Broadband TF/SF currents, for an incident wave whose profile changes with the frequency.
//
// Each current is a filter of fir_design.h, and all share the delayed copies of the waveform. In
// 3-D each gets the fewest taps, or none, that keep the error of the whole wave below -70 dB.
#pragma once

#include "sources/builder.h"
#include "sources/fir_design.h"
#include "sources/tfsf.h"

// The incident wave at one pair of the TF/SF boundary, for a waveform whose spectrum is 1.
typedef struct {
    TfsfPair pair;
    double delay;                      // s: about when the wave passes
    double complex e[FIR_FREQUENCIES]; // at `inside`
    double complex h[FIR_FREQUENCIES]; // at `between`
} IncidentSample;

typedef LIST(IncidentSample) IncidentSamples;

// Adds the currents that make this wave, and sets the builder's lag.
Status fir_source_add(SourceBuilder *builder, const IncidentSamples *samples, Report *report);

// A wave that is sampled a batch at a time, since all its samples would take too much memory.
typedef struct {
    // Appends those of one batch. Several threads call it at once. False if memory ran out.
    bool (*sample)(const void *wave, size_t batch, IncidentSamples *samples);
    const void *wave;
    size_t count;
    size_t stride;           // one batch in this many is enough to tell the wave's mean square
    double earliest, latest; // s: the samples' delays are held between these
} IncidentBatches;

// As fir_source_add. Negative delays also set the builder's lead.
Status fir_source_add_batches(SourceBuilder *builder, const IncidentBatches *batches,
                              Report *report);
