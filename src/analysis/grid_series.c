#include "analysis/grid_series.h"

#include <string.h>

#include "analysis/table.h"

bool series_values(const GridSeries *series, size_t column, size_t row, double values[MOST_GRIDS]) {
    for (int g = 0; g < series->count; g++) {
        if (series->partners[g][row].row == NO_ROW) {
            return false;
        }
        const Column *own = &series->results[g]->columns[column];
        values[g] = own->values[series->partners[g][row].row];
        if (own->role == COLUMN_PHASE) {
            const double before = g > 0 ? values[g - 1] : series->base->columns[column].values[row];
            values[g] = before + remainder(values[g] - before, 360);
        }
    }
    return true;
}

double series_richardson(const GridSeries *series, const double values[MOST_GRIDS], int coarse,
                         int fine) {
    const double ratio = series->cells[coarse] / series->cells[fine];
    return values[fine] + (values[fine] - values[coarse]) / (ratio * ratio - 1);
}

bool row_is_reliable(const Result *result, size_t row) {
    const Column *reliable = result_column(result, "reliable");
    return reliable == NULL || reliable->values[row] != 0;
}

bool shows_convergence(const Column *column) {
    return column->role == COLUMN_VALUE && strcmp(column->unit, "dB") != 0 &&
           strcmp(column->name, "amplitude") != 0;
}

void spread_errors(const Result *result, const Column *column, double nepers, double *errors) {
    if (result->kind == RESULT_RESONANCE) {
        return;
    }
    const bool smooth = result->kind != RESULT_FARFIELD && shows_convergence(column);
    const double kept = smooth ? exp(-nepers / (double)result->row_count) : 0.5;
    for (size_t row = 1; row < result->row_count; row++) {
        if (row_is_reliable(result, row - 1)) {
            errors[row] = fmax(errors[row], kept * errors[row - 1]);
        }
    }
    for (size_t row = result->row_count; row-- > 1;) {
        if (row_is_reliable(result, row)) {
            errors[row - 1] = fmax(errors[row - 1], kept * errors[row]);
        }
    }
}

static const Result *result_named(const Results *results, const char *stem) {
    for (size_t r = 0; r < results->count; r++) {
        if (strcmp(results->items[r].stem, stem) == 0) {
            return &results->items[r];
        }
    }
    return NULL;
}

// Resonances are followed from each grid to the next.
static void match_rows(GridSeries *series, int g, Pool *pool) {
    const Result *before = g > 0 ? series->results[g - 1] : series->base;
    const bool moves = before->kind == RESULT_RESONANCE && before != series->results[g];
    const Partner *pairs = moves ? mode_pairs(before, series->results[g], pool) : NULL;
    series->partners[g] = pool_allocate(pool, series->base->row_count, sizeof(Partner));
    for (size_t row = 0; row < series->base->row_count && !pool->failed; row++) {
        const size_t from = g > 0 ? series->partners[g - 1][row].row : row;
        series->partners[g][row] =
            pairs && from != NO_ROW ? pairs[from] : (Partner){from, .rival = NO_ROW};
    }
}

static void add_columns(Result *result, Pool *pool) {
    for (Column *column = result->columns; column < result->columns + result->column_count;
         column++) {
        if (column->role == COLUMN_VALUE || column->role == COLUMN_PHASE) {
            column->extrapolated = pool_allocate(pool, result->row_count, sizeof(double));
            column->error = pool_allocate(pool, result->row_count, sizeof(double));
        }
    }
}

// The summary, and how far off its first estimated column is.
static const char *error_text(const GridSeries *series, Pool *pool) {
    const Result *result = series->base;
    if (series->count == 1) {
        return table_text(pool, "%s; no error estimate", result->summary);
    }
    const Column *column = table_spectral_column(result);
    while (column->role != COLUMN_VALUE && column->role != COLUMN_PHASE) {
        column++;
    }
    double worst = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        if (row_is_reliable(result, row)) {
            worst = fmax(worst, fabs(column->extrapolated[row] - column->values[row]));
        }
    }
    return table_text(pool, "%s; %s %s by up to %s", result->summary,
                      series->cells[1] < 1 ? "finer grids move" : "extrapolation moves",
                      column->name, table_value(worst, column->unit, 2, pool));
}

Status series_estimate(Results *base, const GridSet *grids, Estimator *estimator,
                       const void *context, Report *report) {
    Pool *pool = &base->pool;
    for (size_t r = 0; r < base->count && !pool->failed; r++) {
        Result *result = &base->items[r];
        if (result->kind == RESULT_PROBE || result->kind == RESULT_FIELD ||
            result->kind == RESULT_BANDS) {
            continue;
        }
        GridSeries series = {result, grids->count, .cells = grids->cells};
        for (int g = 0; g < grids->count; g++) {
            series.results[g] = result_named(grids->results[g], result->stem);
            if (series.results[g] == NULL ||
                ((result->kind == RESULT_DIFFRACTION || result->kind == RESULT_MODES) &&
                 series.results[g]->row_count != result->row_count)) {
                return report_error(
                    report, result->monitor->section.origin,
                    "monitor '%s' has no result, or other rows, on one of the other grids",
                    result->monitor->section.name);
            }
            match_rows(&series, g, pool);
        }
        add_columns(result, pool);
        if (!pool->failed) {
            estimator(&series, context, pool, report);
            result->summary = error_text(&series, pool);
        }
    }
    return pool->failed ? report_out_of_memory(report) : STATUS_OK;
}
