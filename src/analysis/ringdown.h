// Harmonic inversion: finds the resonances in a record of fields that ring freely, with the matrix
// pencil method of pencil.h.
#pragma once

#include "core/list.h"
#include "core/report.h"
#include "scenario/scenario.h"

typedef struct {
    const double *values;
    size_t count;
    double dt;    // s
    double noise; // the size of a value's rounding error
} Ringdown;

// amplitude exp(-2π width t) cos(2π frequency t + phase), from the first value on.
typedef struct {
    double frequency; // Hz
    double width;     // Hz: frequency / 2Q; 0 where the record shows no decay
    double amplitude;
    double error; // Hz: how far two fits of frequency - i width lie apart
} Resonance;

// It starts zeroed, and needs LIST_FREE.
typedef struct {
    LIST(Resonance) found; // by rising frequency
    bool unresolved;       // the record is too short to tell what rings in it
    bool fit_failed;       // a part of the band could not be searched
} Resonances;

Status ringdown_analyse(Ringdown record, Band band, Resonances *resonances, Report *report);
void resonances_sort(Resonances *resonances);
