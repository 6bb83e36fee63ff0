// The grading of the complex-frequency-shifted PML (Kuzuoglu and Mittra, IEEE Microwave and Guided
// Wave Letters 6, 447, 1996), fitted to the run.
//
// The layer stretches its axis by s = kappa + sigma / (alpha - iω). No one grading suits all runs:
// travelling waves need Im s, evanescent ones need Re s, and the grid reflects wherever s
// changes too fast for the wave. So the grid's own reflection is computed for both kinds of
// wave, over the sources' spectrum, and the three gradings are fitted to make it least.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { CPML_MOST_FREQUENCIES = 16, CPML_PARAMETERS = 15 };

// The waves of one frequency that reach the layer.
typedef struct {
    double omega; // radians a step
    // The range of wave numbers in the media there, in radians a cell.
    double least_number, most_number;
    double level; // the sources' spectrum, as a share of its peak
} CpmlWaves;

// It has no padding, so two of them compare with memcmp.
typedef struct {
    int64_t cells;
    int64_t guided;   // 1 if the sides across some PML are all periodic or walls, and else 0
    CpmlWaves lowest; // at the low end of the sources' band
    CpmlWaves waves[CPML_MOST_FREQUENCIES];
    size_t count;
} CpmlDemand;

typedef struct {
    CpmlDemand demand;
    double parameters[CPML_PARAMETERS];
} CpmlProfile;

// sigma and alpha are times the time step.
typedef struct {
    double kappa, sigma, alpha;
} CpmlStretch;

CpmlProfile cpml_profile_fit(const CpmlDemand *demand);
// `depth` is a share of the layer's thickness, above 0.
CpmlStretch cpml_profile_at(const CpmlProfile *profile, double depth);
// The largest share of the sources' peak amplitude that returns from a wave that arrives head-on.
double cpml_profile_echo(const CpmlProfile *profile);
// The largest share that returns of the evanescent tail of a mode, with ω in radians a step.
double cpml_profile_tail_echo(const CpmlProfile *profile, double omega);
