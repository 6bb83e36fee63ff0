// The wave vectors that a run with Bloch sides steps together.
//
// Its sources are analytic signals, so the real part of the complex field is the physical one, and
// is all that monitors read. With several wave vectors, the one source has an excitation for each.
#pragma once

#include <math.h>

#include "core/bloch.h"

// Pictures and probes show the first.
typedef struct {
    const BlochPhase *phases;
    const double *frequencies; // Hz, of a slanted plane wave: the one at which each has its angle
    const size_t *points;      // of a band diagram: the point of the path that each belongs to
    size_t count;              // 0 without Bloch sides
} BlochWaves;

// The one that serves a frequency of a spectrum.
static inline size_t bloch_wave_for(const BlochWaves *waves, double frequency) {
    size_t best = 0;
    for (size_t n = 1; waves->frequencies && n < waves->count; n++) {
        const double distance = fabs(waves->frequencies[n] - frequency);
        best = distance < fabs(waves->frequencies[best] - frequency) ? n : best;
    }
    return best;
}
