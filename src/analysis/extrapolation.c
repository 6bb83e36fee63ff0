// A value on cells of side h is taken to be v + C h². Two grids give v, but cannot test that law.
// So the error of v is a multiple of the correction, which depends on the kind of scene, plus the
// floor of error_floor.h. A line that shifts by its own width is far from linear in h², so the
// multiple grows with the change between the grids, and past a limit the values are left alone.
#include "analysis/extrapolation.h"

#include "analysis/error_floor.h"

static const double MULTIPLES[SCENE_CLASSES] = {
    [SCENE_LAYERED] = 0.2, [SCENE_SMOOTH] = 0.55, [SCENE_UNEVEN] = 1.6, [SCENE_SINGULAR] = 2.5};
// The least on graded cells, which do not all grow alike.
static const double GRADED_MULTIPLE = 1.2;
// The multiple grows by these, times the ratio's unevenness and times the relative change.
static const double PER_UNEVENNESS = 6, PER_CHANGE = 3;
// And by this for a resonance whose partner is in doubt.
static const double FOR_DOUBT = 2;
// A spectrum that changes by more than this share of its peak is not extrapolated.
static const double MOST_CHANGE = 0.3;

static double multiple_of(const Coarsening *coarsening) {
    const Resolution *resolution = &coarsening->resolution;
    return fmax(MULTIPLES[resolution->regularity], resolution->graded ? GRADED_MULTIPLE : 0) +
           PER_UNEVENNESS * coarsening->unevenness;
}

// Between the grids, in any reliable row.
static double largest_change(const GridSeries *series, size_t column) {
    double change = 0;
    for (size_t row = 0; row < series->base->row_count; row++) {
        double v[MOST_GRIDS] = {0};
        if (series_values(series, column, row, v) && row_is_reliable(series->base, row)) {
            change = fmax(change, fabs(v[0] - v[1]));
        }
    }
    return change;
}

// NULL, or the first column that changes too much.
static const Column *unsteady_column(const GridSeries *series) {
    const Result *result = series->base;
    for (size_t c = 0; c < result->column_count; c++) {
        const Column *column = &result->columns[c];
        if (shows_convergence(column) &&
            largest_change(series, c) > MOST_CHANGE * peak_in_unit(result, column->unit)) {
            return column;
        }
    }
    return NULL;
}

static void estimate_spectrum(const GridSeries *series, size_t c, double multiple, bool moves) {
    const Result *result = series->base;
    const Column *column = &result->columns[c];
    double peak = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        const double own = column_scale(column, column->values[row]);
        const double other = column_scale(column, series->results[1]->columns[c].values[row]);
        peak = fmax(peak, row_is_reliable(result, row) ? fmax(own, other) : 0);
    }
    for (size_t row = 0; row < result->row_count; row++) {
        double v[MOST_GRIDS] = {0};
        series_values(series, c, row, v);
        const double value = series_richardson(series, v, 1, 0);
        const double change = fmin(fabs(v[0] - v[1]) / peak, 1);
        // A coarser run that was cut short has an error that is not the grid's.
        const bool in_doubt = !moves || !row_is_reliable(series->results[1], row);
        column->extrapolated[row] = moves ? value : v[0];
        column->error[row] = (multiple + PER_CHANGE * change + in_doubt) * fabs(value - v[0]);
    }
    spread_errors(result, column, SPREAD_PER_BAND, column->error);
}

// All values of a resonance are positive, and stay so if their logarithms are extrapolated.
static double extrapolated_mode(const GridSeries *series, double own, double other) {
    return exp(series_richardson(series, (double[MOST_GRIDS]){log(own), log(other)}, 1, 0));
}

static Estimate estimate_mode(const GridSeries *series, size_t c, size_t row, double multiple) {
    const double own = series->base->columns[c].values[row];
    const double *others = series->results[1]->columns[c].values;
    const Partner partner = series->partners[1][row];
    if (partner.row == NO_ROW) {
        return (Estimate){own, INFINITY};
    }
    const double other = others[partner.row];
    if (!isfinite(log(own) + log(other))) {
        return (Estimate){own, own == other ? 0 : INFINITY};
    }
    const double value = extrapolated_mode(series, own, other);
    multiple += PER_CHANGE * fabs(log(other / own)) + (partner.doubtful ? FOR_DOUBT : 0);
    const double rival =
        partner.rival == NO_ROW ? value : extrapolated_mode(series, own, others[partner.rival]);
    return (Estimate){value, fmax(multiple * fabs(value - own), fabs(rival - value))};
}

static void estimate_modes(const GridSeries *series, size_t c, double multiple) {
    const Column *column = &series->base->columns[c];
    for (size_t row = 0; row < series->base->row_count; row++) {
        const Estimate estimate = estimate_mode(series, c, row, multiple);
        column->extrapolated[row] = estimate.value;
        column->error[row] = estimate.error;
    }
}

static void warn_of_lost_modes(const GridSeries *series, Report *report) {
    size_t lost = 0;
    for (size_t row = 0; row < series->base->row_count; row++) {
        lost += series->partners[1][row].row == NO_ROW;
    }
    const Section *section = &series->base->monitor->section;
    if (lost > 0) {
        report_warning(report, section->origin,
                       "monitor '%s': the coarser grid lacks %zu of the %zu resonances, whose "
                       "errors are therefore inf; use a smaller 'cell', or a longer 'time'",
                       section->name, lost, series->base->row_count);
    }
}

static void estimate_result(const GridSeries *series, const void *context, Pool *pool,
                            Report *report) {
    const Coarsening *coarsening = context;
    const Result *result = series->base;
    const bool rings = result->kind == RESULT_RESONANCE;
    const Column *unsteady = rings ? NULL : unsteady_column(series);
    // Extrapolation magnifies what differs between the grids by chance.
    const double gain = 1 / (1 - pow(coarsening->ratio, -2));
    for (size_t c = 0; c < result->column_count; c++) {
        if (result->columns[c].error == NULL) {
            continue;
        }
        if (rings) {
            estimate_modes(series, c, multiple_of(coarsening));
        } else {
            estimate_spectrum(series, c, multiple_of(coarsening), unsteady == NULL);
        }
        error_floor_add(result, &result->columns[c], coarsening->resolution, gain, pool);
    }
    warn_of_lost_modes(series, report);
    if (unsteady != NULL) {
        report_warning(report, result->monitor->section.origin,
                       "monitor '%s' is not extrapolated, and its errors are wide: '%s' differs by "
                       "over %.0f%% of its peak on the coarser grid, as where lines shift by their "
                       "width; use a smaller 'cell', or a resonance monitor",
                       result->monitor->section.name, unsteady->name, 100 * MOST_CHANGE);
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
