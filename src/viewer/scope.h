// Probes that a click has dropped. They only look at the fields, so they change none of a run's
// numbers, and they are sampled about 16 times a period.
#pragma once

#include "sim/simulation.h"
#include "sources/waveform.h"

enum { MOST_PROBES = 4, TRACE_LENGTH = 2048, SPECTRUM_LENGTH = 241 };

typedef struct {
    int number; // it is called "P" and this
    double position[AXES_3D];
} ProbePlace;

typedef struct {
    ProbePlace items[MOST_PROBES];
    size_t count;
} ProbePlaces;

typedef struct {
    ProbePlace place;
    int64_t last_step; // of the newest sample
    size_t count;
    float samples[TRACE_LENGTH][SLOTS_3D];
} Trace;

// Starts zeroed.
typedef struct {
    Trace traces[MOST_PROBES];
    size_t count;
    int64_t stride; // steps between samples
    double dt;      // s
    Band band;      // of the sources
    bool continuous;
} Scope;

bool same_point(const double a[AXES_3D], const double b[AXES_3D]);

// Empties the traces, for a simulation that is new or has restarted.
void scope_restart(Scope *scope, const Simulation *simulation);
// Follows the places, and takes a sample if one is due at this step.
Status scope_sample(Scope *scope, const ProbePlaces *places, Simulation *simulation,
                    Report *report);
// How many steps may be taken from `step` without missing a sample.
int64_t scope_steps_allowed(const Scope *scope, int64_t step);

// Writes the times and values to show, and returns their count: a steady wave's last periods.
size_t trace_curve(const Scope *scope, const Trace *trace, Slot slot, double times[TRACE_LENGTH],
                   double values[TRACE_LENGTH]);
// The amplitude of a steady wave, or the magnitude of a pulse's Fourier integral (per Hz).
void trace_spectrum(const Scope *scope, const Trace *trace, Slot slot,
                    double frequencies[SPECTRUM_LENGTH], double magnitudes[SPECTRUM_LENGTH]);
