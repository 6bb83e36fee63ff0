// The profile of layered_wave.h in time, by Fourier synthesis: one trace for each of its components
// that the box needs. The layers may ring, and a totally reflected wave has tails on both sides, so
// the transform grows until the traces have died away within it.
//
// A continuous wave x(t) with the period T is the sum of copies of the pulse x(t) - x(t - T), one
// period apart. Its traces are summed so, and then repeat their last period.
#pragma once

#include "sources/builder.h"
#include "sources/layered_wave.h"

// A trace is interpolated from this many samples.
enum { TRACE_STENCIL = 8 };

// How a waveform is sampled.
typedef struct {
    double step;      // s
    double full, top; // Hz: its spectrum is whole up to the first, and ends at the second
    int64_t period;   // in samples, of a continuous wave; else 1
} TraceClock;

TraceClock trace_clock(const PlaneWave *wave, const Excitation *excitation);

// A component of the profile.
typedef struct {
    int64_t point;
    Axis axis;
    Phase phase;
} TraceKey;

typedef struct {
    TraceClock clock;
    double start;             // s: the time of sample 0, since the waveform's start
    double lead;              // s: how much later the waveform must start
    int64_t length;           // the first TRACE_STENCIL samples are 0, and the last period repeats
    const float **samples;    // by trace; NULL for one that is 0 throughout
    double unit[PHASE_COUNT]; // the field for a sample of 1, with an `amplitude` of 1
    // What is lost, as shares of the wave's peak: before time 0, after the last sample, and of the
    // waveform's spectrum.
    double early, late, filtered;
} StackTraces;

// The samples are put in the pool of the builder's currents.
Status stack_traces_create(const SourceBuilder *builder, LayeredWave *stack, const TraceKey *keys,
                           size_t count, StackTraces *traces, Report *report);
