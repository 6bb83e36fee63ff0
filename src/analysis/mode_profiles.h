// The profiles and volumes of a resonance monitor's modes, by linear least squares.
//
// The modes' frequencies are not known while the run lasts, so it sums the freely ringing fields at
// evenly spaced ones, under a window. Each sum F is then Σ G A over the modes, where G follows from
// a mode's complex frequency, and its field A is solved for at every site. What the fit leaves
// over comes from modes that the monitor did not find.
#pragma once

#include "analysis/ringdown.h"
#include "analysis/spectra.h"

// A profile with a larger estimated error does not count as separated from the others.
static const double LARGEST_PROFILE_ERROR = 0.03;

// How many of a result's resonances are stronger than this row's, or as strong and earlier.
size_t resonance_rank(const Result *result, size_t row);

// The first modes are the result's rows, and the others ring beside its band. Fills its maps and
// its columns `volume` and `profile_error`.
Status mode_profiles_measure(const Record *record, size_t monitor, const Resonances *modes,
                             Pool *pool, Result *result, Report *report);
