// A value on cells of side h is taken to be v + C h². Two grids give v, but cannot test that law,
// so the error of v is a share of the correction, which grows as the coarser grid resolves less.
#include "analysis/extrapolation.h"

#include "analysis/grid_series.h"

static const double SPREAD_PER_BAND = 3;

static void estimate_result(const GridSeries *series, const void *context, Pool *pool,
                            Report *report) {
    const Coarsening *coarsening = context;
    const Result *result = series->base;
    (void)pool, (void)report;
    for (size_t c = 0; c < result->column_count; c++) {
        const Column *column = &result->columns[c];
        for (size_t row = 0; row < result->row_count && column->error; row++) {
            double v[MOST_GRIDS] = {0};
            Estimate estimate = series_no_estimate(series, c, row);
            if (series_values(series, c, row, v) && isfinite(v[0] + v[1])) {
                estimate.value = series_richardson(series, v, 1, 0);
                estimate.error =
                    (coarsening->resolution.first_order ? 3 : 1) * fabs(estimate.value - v[0]);
            }
            column->extrapolated[row] = estimate.value;
            column->error[row] = estimate.error;
        }
        if (column->error) {
            spread_errors(result, column, SPREAD_PER_BAND, column->error);
        }
    }
}

Status extrapolation_apply(Results *base, const Results *coarse, Coarsening coarsening,
                           Report *report) {
    const GridSet grids = {2, {base, coarse}, {1, coarsening.ratio}};
    return series_estimate(base, &grids, estimate_result, &coarsening, report);
}

static void decline_result(const GridSeries *series, const void *context, Pool *pool,
                           Report *report) {
    (void)context, (void)pool, (void)report;
    const Result *result = series->base;
    for (size_t c = 0; c < result->column_count; c++) {
        const Column *column = &result->columns[c];
        for (size_t row = 0; row < result->row_count && column->error; row++) {
            column->extrapolated[row] = column->values[row];
            column->error[row] = INFINITY;
        }
    }
}

Status extrapolation_decline(Results *base, Report *report) {
    return series_estimate(base, &(GridSet){1, {base}, {1}}, decline_result, NULL, report);
}
