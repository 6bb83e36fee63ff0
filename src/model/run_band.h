// The frequencies at which a run's results depend on its materials.
#pragma once

#include "sources/excitations.h"

enum { RUN_BAND_SAMPLES = 33, RUN_TAIL_SAMPLES = 8 };

typedef struct {
    double frequency; // Hz
    double slack;     // how many times larger an error may be here than within the band
} BandSample;

// The band holds what the sources drive strongly, and all that monitors read. The tails on both
// sides of it show only in time traces and frames, as far as the sources drive them.
typedef struct {
    Band band;
    BandSample samples[RUN_BAND_SAMPLES + 2 * RUN_TAIL_SAMPLES]; // rising
    size_t count;
    size_t first_in_band; // the first of RUN_BAND_SAMPLES
} RunBand;

RunBand run_band_of(const Scenario *scenario, const Excitations *excitations);
// The frequencies that monitors read, or where none does, what the sources drive strongly.
Band run_read_band(const Scenario *scenario, const Excitations *excitations);
