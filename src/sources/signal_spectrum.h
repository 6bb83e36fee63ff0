// The whole spectrum of a pulse, from even samples: its band, and its Hilbert transform.
#pragma once

#include "scenario/scenario.h"
#include "sources/polyline.h"

// The samples go into the first `count` of the `length` bins, and the transform replaces them.
typedef struct {
    double complex *bins; // from malloc; NULL if memory ran out
    size_t count, length;
    double step; // s
} SignalSpectrum;

typedef struct {
    Band band;        // within 20 dB of the peak
    double frequency; // Hz: of the peak, or the middle of the band if the peak is at DC
    double highest;   // Hz: above this it is 80 dB below the peak, after any weighting
    double peak;      // s
} SignalBand;

typedef double SignalValue(const void *signal, double elapsed);

// From point samples, at least `least_count` of them.
SignalSpectrum signal_spectrum_of(SignalValue *value, const void *signal, double duration,
                                  size_t least_count);
// From means, as many as the table's own changes need, however its rows are spaced.
SignalSpectrum signal_spectrum_of_table(const Polyline *table);
// A current radiates more as the frequency rises. If `weighted`, the spectrum above the band is
// therefore multiplied by f / band.high to find `highest`.
SignalBand signal_band(const SignalSpectrum *spectrum, bool weighted);

// Whether the samples can resolve the table.
bool table_is_compact(const Polyline *table);
// The table with its quiet stretches shortened, which keeps the outline of its spectrum.
Polyline table_compacted(const Polyline *table, Pool *pool);
// Undoes table_compacted for a signal derived from it, with times counted from the table's first
// row. It is 0 in the pauses that were cut out.
Polyline table_expanded(const Polyline *signal, const Polyline *compacted, const Polyline *table,
                        Pool *pool);

// The Hilbert transform, from time 0. It has long tails, so it fades in and out over `taper`
// seconds. The bins are used up.
Polyline signal_quadrature(SignalSpectrum *spectrum, double taper, Pool *pool);
