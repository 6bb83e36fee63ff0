// A value on cells of side h is taken to be v + C h². Each pair of neighbouring grids gives a v,
// and the finer pair's is the result. Its error is its distance from the finest grid's value, plus
// its distance from the other pair's v. That also covers an error of the first order, as at
// corners.
#include "analysis/convergence.h"

#include <string.h>

#include "analysis/table.h"
#include "model/frequencies.h"

enum { GRID_COUNT = 1 + FINER_GRIDS };

// A column does not converge yet if its changes shrink more slowly than this power of the cell,
static const double LEAST_ORDER = 0.5;
// which is worth a warning if they exceed this share of the result's values.
static const double NOTABLE_CHANGE = 1e-3;

Refinement convergence_refinement(const Grid *grid) {
    bool even = true;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        even &= lround((grid->to[axis] - grid->from[axis]) / grid->cell) % 2 == 0;
    }
    return even ? (Refinement){{1.5, 2}} : (Refinement){{2, 3}};
}

static bool gets_estimate(const Monitor *monitor) {
    return monitor->kind != MONITOR_FIELD &&
           (monitor->kind != MONITOR_PROBE || !names_no_frequencies(monitor));
}

Scenario convergence_scenario(const Scenario *scenario, const Simulation *base, double factor,
                              Pool *pool) {
    const Grid *grid = simulation_grid(base);
    Scenario finer = *scenario;
    finer.domain.cell = grid->cell / factor;
    finer.domain.pml_cells = lround((double)scenario->domain.pml_cells * factor);
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        finer.domain.size[axis] = grid->to[axis] - grid->from[axis];
    }
    if (scenario->run.steps > 0) {
        finer.run.time = (double)scenario->run.steps * grid->dt;
        finer.run.steps = 0;
    }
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
    const Result *results[GRID_COUNT];
    double cells[GRID_COUNT];
    size_t *rows[GRID_COUNT]; // where each of the coarsest grid's rows is, or SIZE_MAX
} Ladder;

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
    if (coarse->kind != RESULT_RESONANCE || row == SIZE_MAX) {
        return row;
    }
    const size_t match = nearest_row(fine, coarse->columns[0].values[row]);
    const bool mutual =
        match != SIZE_MAX && nearest_row(coarse, fine->columns[0].values[match]) == row;
    return mutual ? match : SIZE_MAX;
}

// False if some grid lacks the row. Phases are unwrapped.
static bool ladder_values(const Ladder *ladder, size_t column, size_t row,
                          double values[GRID_COUNT]) {
    for (int g = 0; g < GRID_COUNT; g++) {
        if (ladder->rows[g][row] == SIZE_MAX) {
            return false;
        }
        const Column *own = &ladder->results[g]->columns[column];
        values[g] = own->values[ladder->rows[g][row]];
        if (own->role == COLUMN_PHASE && g > 0) {
            values[g] = values[g - 1] + remainder(values[g] - values[g - 1], 360);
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

static Trend trend_of(const Ladder *ladder, size_t column) {
    Trend trend = {0};
    for (size_t row = 0; row < ladder->results[0]->row_count; row++) {
        double v[GRID_COUNT];
        if (!ladder_values(ladder, column, row, v)) {
            trend.incomplete = true;
        } else if (isfinite(v[0] + v[1] + v[2]) && row_is_reliable(ladder->results[0], row)) {
            trend.size += fabs(v[0]);
            trend.changes[0] += fabs(v[1] - v[0]);
            trend.changes[1] += fabs(v[2] - v[1]);
        }
    }
    return trend;
}

static bool trend_converges(const Ladder *ladder, Trend trend) {
    double powers[GRID_COUNT];
    for (int g = 0; g < GRID_COUNT; g++) {
        powers[g] = pow(ladder->cells[g], LEAST_ORDER);
    }
    return trend.changes[1] * (powers[0] - powers[1]) <= trend.changes[0] * (powers[1] - powers[2]);
}

// From grids g and g + 1.
static double richardson(const Ladder *ladder, const double values[GRID_COUNT], int g) {
    const double ratio = ladder->cells[g] / ladder->cells[g + 1];
    return values[g + 1] + (values[g + 1] - values[g]) / (ratio * ratio - 1);
}

typedef struct {
    double value, error;
} Estimate;

static Estimate estimate_row(const Ladder *ladder, size_t column, size_t row, bool converges) {
    double v[GRID_COUNT];
    if (!ladder_values(ladder, column, row, v)) {
        return (Estimate){v[0], fabs(v[0])};
    }
    if (!isfinite(v[0] + v[1] + v[2])) {
        return (Estimate){v[2], v[0] == v[1] && v[1] == v[2] ? 0 : INFINITY};
    }
    if (!converges) {
        return (Estimate){v[2], fmax(fabs(v[2] - v[0]), fabs(v[2] - v[1]))};
    }
    const double value = richardson(ladder, v, 1);
    return (Estimate){value, fabs(value - v[2]) + fabs(value - richardson(ladder, v, 0))};
}

// Along a curve, the grids agree by chance wherever the error changes sign. So a row takes at least
// half of its neighbours' error.
static void estimate_column(const Ladder *ladder, size_t c, bool converges, Column *column) {
    const Result *result = ladder->results[0];
    double previous = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        const Estimate estimate = estimate_row(ladder, c, row, converges);
        column->extrapolated[row] = estimate.value;
        column->error[row] = estimate.error;
        if (row > 0 && result->kind != RESULT_RESONANCE && row_is_reliable(result, row) &&
            row_is_reliable(result, row - 1)) {
            column->error[row] = fmax(estimate.error, previous / 2);
            column->error[row - 1] = fmax(column->error[row - 1], estimate.error / 2);
        }
        previous = estimate.error;
    }
}

// Phases and decibels swing widely where nothing is left to measure, and a resonance's amplitude
// depends on when its fit begins.
static bool speaks_for_result(const Column *column) {
    return column->role == COLUMN_VALUE && strcmp(column->unit, "dB") != 0 &&
           strcmp(column->name, "amplitude") != 0;
}

// The largest size of the columns in this unit, so that a column of zeros has a scale.
static double size_in_unit(const Ladder *ladder, const char *unit) {
    double size = 0;
    for (size_t c = 0; c < ladder->results[0]->column_count; c++) {
        const Column *column = &ladder->results[0]->columns[c];
        if (column->role == COLUMN_VALUE && strcmp(column->unit, unit) == 0) {
            size = fmax(size, trend_of(ladder, c).size);
        }
    }
    return size;
}

static void estimate_result(const Ladder *ladder, Result *result, Pool *pool, Report *report) {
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
        const Trend trend = trend_of(ladder, c);
        const bool converges = trend_converges(ladder, trend);
        estimate_column(ladder, c, converges, column);
        const bool notable = trend.changes[1] > NOTABLE_CHANGE * size_in_unit(ladder, column->unit);
        if (unsettled == NULL && speaks_for_result(column) &&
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

static void match_rows(Ladder *ladder, Pool *pool) {
    const size_t count = ladder->results[0]->row_count;
    for (int g = 0; g < GRID_COUNT; g++) {
        ladder->rows[g] = pool_allocate(pool, count, sizeof(size_t));
        for (size_t row = 0; row < count && !pool->failed; row++) {
            ladder->rows[g][row] = g == 0 ? row
                                          : matching_row(ladder->results[g - 1], ladder->results[g],
                                                         ladder->rows[g - 1][row]);
        }
    }
}

// The summary, and how far off its first estimated column is.
static const char *error_text(const Result *result, Pool *pool) {
    const Column *column = result->columns;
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

Status convergence_apply(Results *base, const Results finer[FINER_GRIDS], Refinement refinement,
                         Report *report) {
    Pool *pool = &base->pool;
    for (size_t r = 0; r < base->count && !pool->failed; r++) {
        Result *result = &base->items[r];
        if (result->kind == RESULT_PROBE || result->kind == RESULT_FIELD) {
            continue;
        }
        Ladder ladder = {.results = {result}, .cells = {1}};
        for (int g = 1; g < GRID_COUNT; g++) {
            ladder.results[g] = result_named(&finer[g - 1], result->stem);
            ladder.cells[g] = 1 / refinement.factors[g - 1];
        }
        match_rows(&ladder, pool);
        estimate_result(&ladder, result, pool, report);
        if (!pool->failed) {
            result->summary = error_text(result, pool);
        }
    }
    return pool->failed ? report_out_of_memory(report) : STATUS_OK;
}
