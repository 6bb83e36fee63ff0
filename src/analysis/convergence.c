// A value on cells of side h is taken to be v + C h², so any two grids give an estimate of v. C
// varies a little with where faces fall between the cells, so the estimate is taken from the two
// grids that differ most. Its error has two parts. One is its distance from the finest grid's
// value. The other is the bias from a term of the first order in h, as at corners, which is sized
// by how far the estimates from the other two pairs of grids disagree. The floor of
// error_floor.h is added.
#include "analysis/convergence.h"

#include <string.h>

#include "analysis/error_floor.h"

// A column does not converge yet if its changes shrink more slowly than this power of the cell,
static const double LEAST_ORDER = 0.5;
// which is worth a warning if they exceed this share of the result's values.
static const double NOTABLE_CHANGE = 3e-3;
// A column whose changes shrink faster than this has an error on the coarsest grid that the cell
// does not explain, so it takes its v from the two finer grids.
static const double MOST_ORDER = 3;

// The weights of the error's two parts.
typedef struct {
    double safety;   // on both
    double distance; // on the first
} Weights;

static const Weights WEIGHTS[SCENE_CLASSES] = {[SCENE_LAYERED] = {0.45, 0.15},
                                               [SCENE_SMOOTH] = {0.5, 0.3},
                                               [SCENE_UNEVEN] = {1.5, 0.8},
                                               [SCENE_SINGULAR] = {1.5, 2},
                                               [SCENE_THIN_METAL] = {1.5, 5}};
// With the methods of release 1, which have no floor either.
static const Weights FIRST_WEIGHTS = {1.5, 1};
// On the finest grid's floor.
static const double FLOOR_GAIN = 0.8;

typedef struct {
    Weights weights;
    bool has_floor;
    Resolution finest;
} ErrorModel;

// Sums over a column's reliable rows.
typedef struct {
    double size;                 // of its values
    double changes[FINER_GRIDS]; // from each grid to the next
    bool incomplete;             // a finer grid lacks a row
} Trend;

static Trend trend_of(const GridSeries *series, size_t column) {
    Trend trend = {0};
    for (size_t row = 0; row < series->base->row_count; row++) {
        double v[MOST_GRIDS] = {0};
        if (!series_values(series, column, row, v)) {
            trend.incomplete = true;
        } else if (isfinite(v[0] + v[1] + v[2]) && row_is_reliable(series->base, row)) {
            trend.size += fabs(v[0]);
            trend.changes[0] += fabs(v[1] - v[0]);
            trend.changes[1] += fabs(v[2] - v[1]);
        }
    }
    return trend;
}

// Whether the changes shrink at least as fast as this power of the cell.
static bool reaches_order(const GridSeries *series, Trend trend, double order) {
    double powers[MOST_GRIDS];
    for (int g = 0; g < MOST_GRIDS; g++) {
        powers[g] = pow(series->cells[g], order);
    }
    return trend.changes[1] * (powers[0] - powers[1]) <= trend.changes[0] * (powers[1] - powers[2]);
}

static double disagreement(const GridSeries *series, const double v[MOST_GRIDS]) {
    return series_richardson(series, v, 0, 1) - series_richardson(series, v, 1, 2);
}

static Estimate estimate_row(const GridSeries *series, size_t column, size_t row, int coarse,
                             Weights weights) {
    double v[MOST_GRIDS] = {0};
    if (!series_values(series, column, row, v)) {
        const double own = series->base->columns[column].values[row];
        return (Estimate){own, fabs(own)};
    }
    if (!isfinite(v[0] + v[1] + v[2])) {
        return (Estimate){v[2], v[0] == v[1] && v[1] == v[2] ? 0 : INFINITY};
    }
    const double value = series_richardson(series, v, coarse, 2);
    const double *first_order = series->cells;
    const double leverage = coarse == 0 ? series_richardson(series, first_order, 0, 2) /
                                              disagreement(series, first_order)
                                        : 1;
    return (Estimate){value, weights.safety * hypot(weights.distance * (value - v[2]),
                                                    leverage * disagreement(series, v))};
}

static void estimate_column(const GridSeries *series, size_t c, int coarse, Weights weights) {
    const Column *column = &series->base->columns[c];
    for (size_t row = 0; row < series->base->row_count; row++) {
        const Estimate estimate = estimate_row(series, c, row, coarse, weights);
        column->extrapolated[row] = estimate.value;
        column->error[row] = estimate.error;
    }
    spread_errors(series->base, column, SPREAD_PER_BAND, column->error);
}

// The largest size of the columns in this unit, so that a column of zeros has a scale.
static double size_in_unit(const GridSeries *series, const char *unit) {
    double size = 0;
    for (size_t c = 0; c < series->base->column_count; c++) {
        const Column *column = &series->base->columns[c];
        if (column->role == COLUMN_VALUE && strcmp(column->unit, unit) == 0) {
            size = fmax(size, trend_of(series, c).size);
        }
    }
    return size;
}

static void estimate_result(const GridSeries *series, const void *context, Pool *pool,
                            Report *report) {
    const ErrorModel *model = context;
    const Result *result = series->base;
    const char *unsettled = NULL;
    for (size_t c = 0; c < result->column_count; c++) {
        const Column *column = &result->columns[c];
        if (column->error == NULL) {
            continue;
        }
        const Trend trend = trend_of(series, c);
        const bool converges = reaches_order(series, trend, LEAST_ORDER);
        estimate_column(series, c, reaches_order(series, trend, MOST_ORDER) ? 1 : 0,
                        model->weights);
        if (model->has_floor) {
            error_floor_add(result, column, model->finest, FLOOR_GAIN, pool);
        }
        const bool notable = trend.changes[1] > NOTABLE_CHANGE * size_in_unit(series, column->unit);
        if (unsettled == NULL && shows_convergence(column) &&
            (trend.incomplete || (!converges && notable))) {
            unsettled = column->name;
        }
    }
    if (unsettled != NULL) {
        report_warning(report, result->monitor->section.origin,
                       "monitor '%s' is not yet converging: '%s' does not settle as the cell "
                       "shrinks, so its error is only a guess; start from a smaller 'cell'",
                       result->monitor->section.name, unsettled);
    }
}

Status convergence_apply(Results *base, const Results *unfitted, const Results finer[FINER_GRIDS],
                         Refinement refinement, const Model *model, Report *report) {
    const GridSet grids = {1 + FINER_GRIDS,
                           {unfitted, &finer[0], &finer[1]},
                           {1, 1 / refinement.factors[0], 1 / refinement.factors[1]}};
    Resolution finest = resolution_of(model);
    finest.wavelength_cells *= refinement.factors[FINER_GRIDS - 1];
    finest.radius_cells *= refinement.factors[FINER_GRIDS - 1];
    const bool is_current = model->scenario->run.release > 1;
    const ErrorModel errors = {is_current ? WEIGHTS[finest.regularity] : FIRST_WEIGHTS, is_current,
                               finest};
    return series_estimate(base, &grids, estimate_result, &errors, report);
}
