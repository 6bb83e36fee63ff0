// One result on several grids, from which --converge and --extrapolate make their estimates.
#pragma once

#include "analysis/mode_pairs.h"

enum { MOST_GRIDS = 3 };

// The first grid has the base run's cells.
typedef struct {
    int count;
    const Results *results[MOST_GRIDS];
    double cells[MOST_GRIDS]; // over the base run's
} GridSet;

typedef struct {
    const Result *base; // that of the run itself, which gets the estimates
    int count;
    const Result *results[MOST_GRIDS];
    const double *cells;
    Partner *partners[MOST_GRIDS]; // of each of the base's rows
} GridSeries;

typedef struct {
    double value, error;
} Estimate;

// Fills the `extrapolated` and `error` of the result's columns that have them. Work space comes
// from the pool, whose `failed` is checked afterwards.
typedef void Estimator(const GridSeries *series, const void *context, Pool *pool, Report *report);

// Estimates each spectrum and table of resonances, and adds the outcome to its summary.
Status series_estimate(Results *base, const GridSet *grids, Estimator *estimator,
                       const void *context, Report *report);

// A row's values on all grids, with phases unwrapped. False if some grid lacks the row.
bool series_values(const GridSeries *series, size_t column, size_t row, double values[MOST_GRIDS]);
// Richardson's value for cells of size 0, from those on two of the grids.
double series_richardson(const GridSeries *series, const double values[MOST_GRIDS], int coarse,
                         int fine);

bool row_is_reliable(const Result *result, size_t row);
// Whether a column tells how well its result converges. Phases and decibels swing widely where
// nothing is left to measure, and a resonance's amplitude depends on when its fit begins.
bool shows_convergence(const Column *column);
// Along a curve, grids agree by chance wherever the error changes sign. So each row's error spreads
// to its neighbours, and fades by `nepers` from one end of a spectrum to the other.
void spread_errors(const Result *result, const Column *column, double nepers, double *errors);
