// A value on cells of side h is taken to be v + C h², so any two grids give an estimate of v. C
// varies a little with where faces fall between the cells, so the estimate is taken from the two
// grids that differ most. Its error has two parts. One is its distance from the finest grid's
// value. The other is the bias from a term of the first order in h, as at corners, which is sized
// by how far the estimates from the other two pairs of grids disagree.
#include "analysis/convergence.h"

#include <string.h>

#include "analysis/table.h"
#include "monitors/frequencies.h"

enum { GRID_COUNT = 1 + FINER_GRIDS };

// A column does not converge yet if its changes shrink more slowly than this power of the cell,
static const double LEAST_ORDER = 0.5;
// which is worth a warning if they exceed this share of the result's values.
static const double NOTABLE_CHANGE = 3e-3;
// A column whose changes shrink faster than this has an error on the coarsest grid that the cell
// does not explain, so it takes its v from the two finer grids.
static const double MOST_ORDER = 3;
// On the error, for the terms that three grids cannot tell apart.
static const double SAFETY = 1.5;
// Nepers by which an error fades as it spreads from one end of a spectrum to the other.
static const double SPREAD_PER_BAND = 3;
// After an automatic stop the finer runs last this much longer, so that they reveal its error too.
static const double LONGER = 1.3;

// Cell updates up to which a run can afford the finer pair of grids, which takes 35 times as many
// in 2-D, and 97 times in 3-D.
static const double SMALL_2D_RUN = 8e7, SMALL_3D_RUN = 3e7;

Refinement convergence_refinement(const Grid *grid, SimulationStatus end) {
    double updates = (double)end.stop_step;
    const bool is_3d = grid_is_3d(grid);
    bool even = true;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        // An open side may move out by a part of a cell, which spares a 3-D run much work.
        const bool may_grow =
            is_3d && grid->layer[axis][SIDE_LOW] > 0 && grid->layer[axis][SIDE_HIGH] > 0;
        even &= may_grow || axis_is_graded(grid, axis) || grid_domain_cells(grid, axis) % 2 == 0;
        updates *= (double)grid->cells[axis];
    }
    const bool large = updates > (is_3d ? SMALL_3D_RUN : SMALL_2D_RUN);
    return even && large ? (Refinement){{1.5, 2}} : (Refinement){{2, 3}};
}

static bool gets_estimate(const Monitor *monitor) {
    return monitor->kind != MONITOR_FIELD &&
           (monitor->kind != MONITOR_PROBE || !names_no_frequencies(monitor));
}

Scenario convergence_scenario(const Scenario *scenario, const Grid *grid, SimulationStatus end,
                              double factor, Pool *pool) {
    Scenario finer = *scenario;
    finer.domain.subdivision = scenario->domain.graded ? factor : 1;
    finer.domain.fit_tolerance = 0;
    finer.domain.pml_cells = lround((double)scenario->domain.pml_cells * factor);
    for (Axis axis = AXIS_X; axis < grid_axes(grid) && !scenario->domain.graded; axis++) {
        finer.domain.cell[axis] = axis_smallest_cell(grid, axis) / factor;
        finer.domain.size[axis] = grid->to[axis] - grid->from[axis];
    }
    const bool settled = end.stopped_by == STOP_DECAY || end.stopped_by == STOP_STEADY;
    finer.run.time = (double)end.stop_step * grid->dt * (settled ? LONGER : 1);
    finer.run.steps = 0;
    finer.output.snapshots = 0;
    finer.monitors = pool_allocate(pool, scenario->monitor_count, sizeof *finer.monitors);
    finer.monitor_count = 0;
    for (size_t m = 0; m < scenario->monitor_count && finer.monitors != NULL; m++) {
        if (gets_estimate(&scenario->monitors[m])) {
            finer.monitors[finer.monitor_count++] = scenario->monitors[m];
        }
    }
    return finer;
}

// One result on all grids, the coarsest first.
typedef struct {
    const Result *base; // that of the run itself, which gets the estimates
    const Result *results[GRID_COUNT];
    double cells[GRID_COUNT];
    size_t *rows[GRID_COUNT]; // where each of the base's rows is, or SIZE_MAX
} GridSeries;

static size_t nearest_row(const Result *result, double frequency) {
    const double *frequencies = result->columns[0].values;
    size_t nearest = SIZE_MAX;
    for (size_t row = 0; row < result->row_count; row++) {
        if (nearest == SIZE_MAX ||
            fabs(frequencies[row] - frequency) < fabs(frequencies[nearest] - frequency)) {
            nearest = row;
        }
    }
    return nearest;
}

// Two resonances are the same if each is the other's nearest.
static size_t matching_row(const Result *coarse, const Result *fine, size_t row) {
    if (coarse == fine || coarse->kind != RESULT_RESONANCE || row == SIZE_MAX) {
        return row;
    }
    const size_t match = nearest_row(fine, coarse->columns[0].values[row]);
    const bool mutual =
        match != SIZE_MAX && nearest_row(coarse, fine->columns[0].values[match]) == row;
    return mutual ? match : SIZE_MAX;
}

// False if some grid lacks the row. Phases are unwrapped.
static bool series_values(const GridSeries *series, size_t column, size_t row,
                          double values[GRID_COUNT]) {
    for (int g = 0; g < GRID_COUNT; g++) {
        if (series->rows[g][row] == SIZE_MAX) {
            return false;
        }
        const Column *own = &series->results[g]->columns[column];
        values[g] = own->values[series->rows[g][row]];
        if (own->role == COLUMN_PHASE) {
            const double before = g > 0 ? values[g - 1] : series->base->columns[column].values[row];
            values[g] = before + remainder(values[g] - before, 360);
        }
    }
    return true;
}

static bool row_is_reliable(const Result *result, size_t row) {
    const Column *reliable = result_column(result, "reliable");
    return reliable == NULL || reliable->values[row] != 0;
}

// Sums over a column's reliable rows.
typedef struct {
    double size;                 // of its values
    double changes[FINER_GRIDS]; // from each grid to the next
    bool incomplete;             // a finer grid lacks a row
} Trend;

static Trend trend_of(const GridSeries *series, size_t column) {
    Trend trend = {0};
    for (size_t row = 0; row < series->base->row_count; row++) {
        double v[GRID_COUNT] = {0};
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
    double powers[GRID_COUNT];
    for (int g = 0; g < GRID_COUNT; g++) {
        powers[g] = pow(series->cells[g], order);
    }
    return trend.changes[1] * (powers[0] - powers[1]) <= trend.changes[0] * (powers[1] - powers[2]);
}

static double richardson(const GridSeries *series, const double v[GRID_COUNT], int coarse,
                         int fine) {
    const double ratio = series->cells[coarse] / series->cells[fine];
    return v[fine] + (v[fine] - v[coarse]) / (ratio * ratio - 1);
}

static double disagreement(const GridSeries *series, const double v[GRID_COUNT]) {
    return richardson(series, v, 0, 1) - richardson(series, v, 1, 2);
}

typedef struct {
    double value, error;
} Estimate;

static Estimate estimate_row(const GridSeries *series, size_t column, size_t row, int coarse) {
    double v[GRID_COUNT] = {0};
    if (!series_values(series, column, row, v)) {
        const double own = series->base->columns[column].values[row];
        return (Estimate){own, fabs(own)};
    }
    if (!isfinite(v[0] + v[1] + v[2])) {
        return (Estimate){v[2], v[0] == v[1] && v[1] == v[2] ? 0 : INFINITY};
    }
    const double value = richardson(series, v, coarse, 2);
    const double *first_order = series->cells;
    const double leverage =
        coarse == 0 ? richardson(series, first_order, 0, 2) / disagreement(series, first_order) : 1;
    return (Estimate){value, SAFETY * hypot(value - v[2], leverage * disagreement(series, v))};
}

// Whether a column tells how well its result converges. Phases and decibels swing widely where
// nothing is left to measure, and a resonance's amplitude depends on when its fit begins.
static bool shows_convergence(const Column *column) {
    return column->role == COLUMN_VALUE && strcmp(column->unit, "dB") != 0 &&
           strcmp(column->name, "amplitude") != 0;
}

// Along a curve, the grids agree by chance wherever the error changes sign. So each row's error
// spreads to its neighbours. This is the share that is left after one row.
static double spread_of(const Result *result, const Column *column) {
    if (result->kind == RESULT_RESONANCE) {
        return 0;
    }
    const bool smooth = result->kind != RESULT_FARFIELD && shows_convergence(column);
    return smooth ? exp(-SPREAD_PER_BAND / (double)result->row_count) : 0.5;
}

static void estimate_column(const GridSeries *series, size_t c, int coarse, Column *column) {
    const Result *result = series->base;
    const double spread = spread_of(result, column);
    double *error = column->error;
    for (size_t row = 0; row < result->row_count; row++) {
        const Estimate estimate = estimate_row(series, c, row, coarse);
        column->extrapolated[row] = estimate.value;
        error[row] = estimate.error;
        if (spread > 0 && row > 0 && row_is_reliable(result, row - 1)) {
            error[row] = fmax(error[row], spread * error[row - 1]);
        }
    }
    for (size_t row = result->row_count; spread > 0 && row-- > 1;) {
        if (row_is_reliable(result, row)) {
            error[row - 1] = fmax(error[row - 1], spread * error[row]);
        }
    }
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

static void estimate_result(const GridSeries *series, Result *result, Pool *pool, Report *report) {
    const char *unsettled = NULL;
    for (size_t c = 0; c < result->column_count; c++) {
        Column *column = &result->columns[c];
        if (column->role != COLUMN_VALUE && column->role != COLUMN_PHASE) {
            continue;
        }
        column->extrapolated = pool_allocate(pool, result->row_count, sizeof(double));
        column->error = pool_allocate(pool, result->row_count, sizeof(double));
        if (pool->failed) {
            return;
        }
        const Trend trend = trend_of(series, c);
        const bool converges = reaches_order(series, trend, LEAST_ORDER);
        estimate_column(series, c, reaches_order(series, trend, MOST_ORDER) ? 1 : 0, column);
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

static const Result *result_named(const Results *results, const char *stem) {
    for (size_t r = 0; r < results->count; r++) {
        if (strcmp(results->items[r].stem, stem) == 0) {
            return &results->items[r];
        }
    }
    return NULL;
}

static void match_rows(GridSeries *series, Pool *pool) {
    const size_t count = series->base->row_count;
    for (int g = 0; g < GRID_COUNT; g++) {
        series->rows[g] = pool_allocate(pool, count, sizeof(size_t));
        for (size_t row = 0; row < count && !pool->failed; row++) {
            series->rows[g][row] = g == 0 ? matching_row(series->base, series->results[0], row)
                                          : matching_row(series->results[g - 1], series->results[g],
                                                         series->rows[g - 1][row]);
        }
    }
}

// The summary, and how far off its first estimated column is.
static const char *error_text(const Result *result, Pool *pool) {
    const Column *column = table_spectral_column(result);
    while (column->error == NULL) {
        column++;
    }
    double worst = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        if (row_is_reliable(result, row)) {
            worst = fmax(worst, fabs(column->extrapolated[row] - column->values[row]));
        }
    }
    return table_text(pool, "%s; finer grids move %s by up to %s", result->summary, column->name,
                      table_value(worst, column->unit, 2, pool));
}

Status convergence_apply(Results *base, const Results *unfitted, const Results finer[FINER_GRIDS],
                         Refinement refinement, Report *report) {
    Pool *pool = &base->pool;
    for (size_t r = 0; r < base->count && !pool->failed; r++) {
        Result *result = &base->items[r];
        if (result->kind == RESULT_PROBE || result->kind == RESULT_FIELD) {
            continue;
        }
        GridSeries series = {result, {result_named(unfitted, result->stem)}, .cells = {1}};
        bool complete = series.results[0] != NULL;
        for (int g = 1; g < GRID_COUNT; g++) {
            series.results[g] = result_named(&finer[g - 1], result->stem);
            series.cells[g] = 1 / refinement.factors[g - 1];
            complete = complete && series.results[g] != NULL;
        }
        if (!complete) {
            return report_error(report, result->monitor->section.origin,
                                "monitor '%s' has no result on one of the grids of --converge",
                                result->monitor->section.name);
        }
        match_rows(&series, pool);
        estimate_result(&series, result, pool, report);
        if (!pool->failed) {
            result->summary = error_text(result, pool);
        }
    }
    return pool->failed ? report_out_of_memory(report) : STATUS_OK;
}
