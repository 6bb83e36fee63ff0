// Gives each material that has measured data the fewest passive terms that follow them over the
// run's band. That comes before the grid, which follows the materials, so no fit depends on the
// cell.
#pragma once

#include "media/fit_target.h"
#include "sources/excitations.h"

enum { MOST_POOR_BANDS = 4 };

typedef struct {
    const OpticalData *data;
    const Material *fitted;
    Band band;                  // the part of the run's that the data cover
    FitError error;             // the largest within it; `group` is not judged
    double uncertainty;         // of the data's ε, as a share: its mean over the band
    double dropped_loss;        // the largest k, if the loss was too small to keep; else 0
    double dropped_gain;        // the largest -k, or 0
    Band poor[MOST_POOR_BANDS]; // where the fit misses the data by too much; rising
    size_t poor_count;
} MeasuredFit;

typedef struct {
    Scenario scenario;  // the user's, with the fitted materials; it owns nothing
    MeasuredFit *items; // one for each [material] section
    size_t count;
} MeasuredFits;

// Warns of poor fits, and of a band that the data do not cover. The result lives in `pool` and
// `scenario`.
Status measured_fits_find(const Scenario *scenario, const Excitations *excitations, Pool *pool,
                          MeasuredFits *fits, Report *report);
// One note for each.
void measured_fits_report(const MeasuredFits *fits, Report *report);
