// Figures that are curves or dots over the parameter.
#include "analysis/table.h"
#include "plot/kinds.h"
#include "sweep/figures.h"

static Status visit_by_value(const Easel *easel, Visitor *visit, void *context, Report *report) {
    const Harvest *harvest = easel->harvest;
    for (size_t k = 0; k < harvest->sweep->values.count; k++) {
        TRY(journal_visit(harvest->journal, harvest->by_value[k], WITHOUT_MAPS, visit, context,
                          report));
    }
    return STATUS_OK;
}

// A curve is one row of one column in every run.
typedef struct {
    const Easel *easel;
    size_t curve_count, rows[MOST_CURVES], columns[MOST_CURVES];
    double *x, *reliable, *values[MOST_CURVES], *extrapolated[MOST_CURVES], *error[MOST_CURVES];
    size_t count;
} Points;

static Status add_point(void *context, size_t run, Finding *finding, Report *report) {
    (void)report;
    Points *points = context;
    const Result *result = &finding->results.items[points->easel->result];
    if (result->row_count < points->easel->first->row_count) {
        return STATUS_OK;
    }
    const size_t point = points->count++;
    points->x[point] = easel_parameter(points->easel, run);
    points->reliable[point] = 1;
    for (size_t k = 0; k < points->curve_count; k++) {
        const Column *column = &result->columns[points->columns[k]];
        const size_t row = points->rows[k];
        points->reliable[point] *= result_column(result, "reliable")->values[row];
        points->values[k][point] = column->values[row];
        if (column->error) {
            points->extrapolated[k][point] = column->extrapolated[row];
            points->error[k][point] = column->error[row];
        }
    }
    return STATUS_OK;
}

static const char *frequency_text(const Easel *easel, size_t row) {
    const Column *column = &easel->first->columns[easel_spectral_column(easel)];
    return table_text(easel->pool, "%s", value_text(column->values[row], column->unit, 4).text);
}

static double *row_of_numbers(const Easel *easel) {
    return pool_allocate(easel->pool, easel->harvest->journal->finished, sizeof(double));
}

// At a lone frequency all the columns that speak for the result, and at several the main one.
static void plan_curves(Points *points, Chart *chart) {
    const Easel *easel = points->easel;
    const bool by_frequency = easel->first->row_count > 1;
    const size_t column_count = easel_columns(easel, points->columns);
    chart->curve_count = points->curve_count =
        by_frequency ? easel->first->row_count : column_count;
    chart->x = points->x = row_of_numbers(easel);
    chart->reliable = points->reliable = row_of_numbers(easel);
    for (size_t k = 0; k < points->curve_count; k++) {
        points->rows[k] = by_frequency ? k : 0;
        points->columns[k] = points->columns[by_frequency ? 0 : k];
        const Column *column = &easel->first->columns[points->columns[k]];
        points->values[k] = row_of_numbers(easel);
        points->extrapolated[k] = column->error ? row_of_numbers(easel) : NULL;
        points->error[k] = column->error ? row_of_numbers(easel) : NULL;
        chart->curves[k] =
            (Curve){by_frequency ? frequency_text(easel, k) : column->label, points->values[k],
                    points->extrapolated[k], points->error[k], .dashed = !by_frequency && k == 2};
    }
}

static ChartAxis value_axis(const Points *points) {
    static const Interval zero = {0, 0};
    const Easel *easel = points->easel;
    const Result *result = easel->first;
    const Column *column = &result->columns[points->columns[0]];
    const Interval band = easel->harvest->extents[easel->result].first_column;
    const bool is_mixed = result->row_count == 1 && points->curve_count > 1;
    const char *label = easel->shows_phase                    ? "Phase"
                        : !is_mixed                           ? column->label
                        : result->kind == RESULT_TRANSMISSION ? "Share of power"
                                                              : "Cross-section";
    if (band.low == band.high) {
        label = table_text(easel->pool, "%s at %s", label, frequency_text(easel, 0));
    }
    return (ChartAxis){label, column->unit,
                       result->kind == RESULT_PORT || easel->shows_phase ? NULL : &zero};
}

Status draw_curves(const Easel *easel, Report *report) {
    Points points = {.easel = easel};
    Chart chart = {.x_axis = easel_parameter_axis(easel),
                   .style = easel->shows_phase ? CHART_PHASES : CHART_LINES};
    plan_curves(&points, &chart);
    chart.y_axis = value_axis(&points);
    if (easel->pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(visit_by_value(easel, add_point, &points, report));
    chart.count = points.count;
    chart_draw(easel->figure, &chart);
    return STATUS_OK;
}

// Every resonance of every run.
typedef struct {
    const Easel *easel;
    double *x, *place, *q;
    size_t *rank; // within its run
    size_t count;
} Modes;

static Status add_modes(void *context, size_t run, Finding *finding, Report *report) {
    (void)report;
    Modes *modes = context;
    const Result *result = &finding->results.items[modes->easel->result];
    for (size_t row = 0; row < result->row_count; row++, modes->count++) {
        modes->x[modes->count] = easel_parameter(modes->easel, run);
        modes->place[modes->count] =
            result->columns[easel_spectral_column(modes->easel)].values[row];
        modes->rank[modes->count] = row;
        modes->q[modes->count] = result_column(result, "q")->values[row];
    }
    return STATUS_OK;
}

// The resonances of a run differ in colour, which tells whose Q is which.
static void draw_modes(const Figure *figure, const Chart *chart, const Modes *modes) {
    const Axes axes = chart_draw(figure, chart);
    const double *values = chart->curves[0].values, radius = 0.3 * figure->font;
    for (size_t k = 0; k < modes->count; k++) {
        if (isfinite(values[k])) {
            const Spot spot = axes_spot(&axes, modes->x[k], values[k]);
            const Rect dot = {spot.x - radius, spot.y - radius, 2 * radius, 2 * radius};
            canvas_box(figure->canvas, dot, radius,
                       figure->theme->series[modes->rank[k] % SERIES_COLORS], 1);
        }
    }
}

Status draw_resonances(const Easel *easel, Report *report) {
    const Harvest *harvest = easel->harvest;
    const size_t count = harvest->extents[easel->result].all_rows;
    Modes modes = {.easel = easel,
                   .x = pool_allocate(easel->pool, count, sizeof(double)),
                   .place = pool_allocate(easel->pool, count, sizeof(double)),
                   .q = pool_allocate(easel->pool, count, sizeof(double)),
                   .rank = pool_allocate(easel->pool, count, sizeof(size_t))};
    if (easel->pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(visit_by_value(easel, add_modes, &modes, report));
    const Interval swept = {
        easel_parameter(easel, harvest->by_value[0]),
        easel_parameter(easel, harvest->by_value[harvest->sweep->values.count - 1])};
    const Column *place = &easel->first->columns[easel_spectral_column(easel)];
    Chart chart = {.x_axis = easel_parameter_axis(easel),
                   .y_axis = {place->label, place->unit, NULL},
                   .count = count,
                   .x = modes.x,
                   .curves = {{.values = modes.place}},
                   .curve_count = 1,
                   .style = CHART_DOTS,
                   .shares_x_axis = true};
    chart.x_axis.covers = &swept;
    const Figure upper = figure_part(easel->figure, (Rect){0, 0, 1, 0.46});
    const Figure lower = figure_part(easel->figure, (Rect){0, 0.46, 1, 0.54});
    draw_modes(&upper, &chart, &modes);
    chart.y_axis = (ChartAxis){"Q", "", &(Interval){0, 0}};
    chart.curves[0].values = modes.q;
    chart.shares_x_axis = false;
    draw_modes(&lower, &chart, &modes);
    return STATUS_OK;
}
