// Figures that are curves or dots over the parameter.
#include <string.h>

#include "analysis/table.h"
#include "plot/kinds.h"
#include "sweep/figures.h"

Status visit_by_value(const SweepPlot *plot, Visitor *visit, void *context, Report *report) {
    const SweepOverview *overview = plot->overview;
    for (size_t k = 0; k < overview->sweep->values.count; k++) {
        TRY(journal_visit(overview->journal, overview->by_value[k],
                          (RecordPart){.result = plot->result}, visit, context, report));
    }
    return STATUS_OK;
}

// A curve is one row of one column in every run.
typedef struct {
    const SweepPlot *plot;
    size_t curve_count, rows[MOST_CURVES], columns[MOST_CURVES];
    double *x, *reliable, *values[MOST_CURVES], *extrapolated[MOST_CURVES], *error[MOST_CURVES];
    size_t count;
} Points;

static Status add_point(void *context, size_t run, RunRecord *record, Report *report) {
    (void)report;
    Points *points = context;
    const Result *result = &record->results.items[points->plot->result];
    if (result->row_count < points->plot->first->row_count) {
        return STATUS_OK;
    }
    const size_t point = points->count++;
    const double sign = sweep_plot_sign(points->plot);
    points->x[point] = sweep_plot_value(points->plot, run);
    points->reliable[point] = 1;
    for (size_t k = 0; k < points->curve_count; k++) {
        const Column *column = &result->columns[points->columns[k]];
        const size_t row = points->rows[k];
        points->reliable[point] *= result_column(result, "reliable")->values[row];
        points->values[k][point] = sign * column->values[row];
        if (column->error) {
            points->extrapolated[k][point] = sign * column->extrapolated[row];
            points->error[k][point] = column->error[row];
        }
    }
    return STATUS_OK;
}

static const char *frequency_text(const SweepPlot *plot, size_t row) {
    const Column *column = &plot->first->columns[sweep_plot_spectral_column(plot)];
    return table_text(plot->pool, "%s", value_text(column->values[row], column->unit, 4).text);
}

static double *row_of_numbers(const SweepPlot *plot) {
    return pool_allocate(plot->pool, plot->overview->journal->finished, sizeof(double));
}

// At a single frequency there is a curve for each plotted column, and at several, one for the main
// column at each frequency.
static void plan_curves(Points *points, Chart *chart) {
    const SweepPlot *plot = points->plot;
    const bool by_frequency = plot->first->row_count > 1;
    const size_t column_count = sweep_plot_columns(plot, points->columns);
    chart->curve_count = points->curve_count = by_frequency ? plot->first->row_count : column_count;
    chart->x = points->x = row_of_numbers(plot);
    chart->reliable = points->reliable = row_of_numbers(plot);
    for (size_t k = 0; k < points->curve_count; k++) {
        points->rows[k] = by_frequency ? k : 0;
        points->columns[k] = points->columns[by_frequency ? 0 : k];
        const Column *column = &plot->first->columns[points->columns[k]];
        points->values[k] = row_of_numbers(plot);
        points->extrapolated[k] = column->error ? row_of_numbers(plot) : NULL;
        points->error[k] = column->error ? row_of_numbers(plot) : NULL;
        chart->curves[k] =
            (Curve){by_frequency ? frequency_text(plot, k) : column->label, points->values[k],
                    points->extrapolated[k], points->error[k], .dashed = !by_frequency && k == 2};
    }
}

static ChartAxis value_axis(const Points *points) {
    static const Interval zero = {0, 0};
    const SweepPlot *plot = points->plot;
    const Result *result = plot->first;
    const Column *column = &result->columns[points->columns[0]];
    const Interval band = plot->overview->extents[plot->result].first_column;
    const bool is_mixed = result->row_count == 1 && points->curve_count > 1;
    const char *label = plot->shows_phase                     ? "Phase"
                        : !is_mixed                           ? column->label
                        : result->kind == RESULT_TRANSMISSION ? "Share of power"
                        : result->kind == RESULT_NETWORK      ? "|S|"
                                                              : "Cross-section";
    if (band.low == band.high) {
        label = table_text(plot->pool, "%s at %s", label, frequency_text(plot, 0));
    }
    const bool has_zero = strcmp(column->unit, "dB") != 0 && !plot->shows_phase;
    return (ChartAxis){label, column->unit, has_zero ? &zero : NULL};
}

Status draw_curves(const SweepPlot *plot, Report *report) {
    Points points = {.plot = plot};
    Chart chart = {.x_axis = sweep_plot_axis(plot),
                   .style = plot->shows_phase ? CHART_PHASES : CHART_LINES,
                   .shares_x_axis = plot->shares_x_axis};
    plan_curves(&points, &chart);
    chart.y_axis = value_axis(&points);
    if (plot->pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(visit_by_value(plot, add_point, &points, report));
    chart.count = points.count;
    chart_draw(plot->figure, &chart);
    return STATUS_OK;
}

// Two columns of every resonance of every run, or of every guided mode at its middle frequency.
typedef struct {
    const SweepPlot *plot;
    const Column *columns[2]; // of the first run
    double *x, *values[2];
    size_t *rank; // within its run
    size_t count;
} Modes;

static Status add_modes(void *context, size_t run, RunRecord *record, Report *report) {
    (void)report;
    Modes *modes = context;
    const Result *result = &record->results.items[modes->plot->result];
    const Column *numbers = result_column(result, "mode");
    const RowRange rows = numbers ? result_middle_rows(result) : (RowRange){0, result->row_count};
    for (size_t row = rows.first; row < rows.first + rows.count; row++, modes->count++) {
        modes->x[modes->count] = sweep_plot_value(modes->plot, run);
        modes->rank[modes->count] = numbers ? (size_t)numbers->values[row] : row;
        for (size_t k = 0; k < COUNT_OF(modes->values); k++) {
            modes->values[k][modes->count] =
                result_column(result, modes->columns[k]->name)->values[row];
        }
    }
    return STATUS_OK;
}

// The modes of a run differ in colour, which tells whose values belong together.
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

static Status draw_mode_columns(Modes modes, const ChartAxis axes[2], Report *report) {
    const SweepPlot *plot = modes.plot;
    const SweepOverview *overview = plot->overview;
    const size_t most = overview->extents[plot->result].all_rows;
    modes.x = pool_allocate(plot->pool, most, sizeof(double));
    modes.values[0] = pool_allocate(plot->pool, most, sizeof(double));
    modes.values[1] = pool_allocate(plot->pool, most, sizeof(double));
    modes.rank = pool_allocate(plot->pool, most, sizeof(size_t));
    if (plot->pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(visit_by_value(plot, add_modes, &modes, report));
    const Rect parts[] = {{0, 0, 1, 0.46}, {0, 0.46, 1, 0.54}};
    for (size_t k = 0; k < COUNT_OF(parts); k++) {
        Chart chart = {.x_axis = sweep_plot_axis(plot),
                       .y_axis = axes[k],
                       .count = modes.count,
                       .x = modes.x,
                       .curves = {{.values = modes.values[k]}},
                       .curve_count = 1,
                       .style = CHART_DOTS,
                       .shares_x_axis = k == 0};
        const Figure part = figure_part(plot->figure, parts[k]);
        draw_modes(&part, &chart, &modes);
    }
    return STATUS_OK;
}

Status draw_resonances(const SweepPlot *plot, Report *report) {
    const Column *place = &plot->first->columns[sweep_plot_spectral_column(plot)];
    const ChartAxis axes[] = {{place->label, place->unit, NULL}, {"Q", "", &(Interval){0, 0}}};
    return draw_mode_columns((Modes){plot, .columns = {place, result_column(plot->first, "q")}},
                             axes, report);
}

Status draw_guided_modes(const SweepPlot *plot, Report *report) {
    const Result *first = plot->first;
    const bool is_3d = domain_axes(&plot->overview->scenario->domain) == AXES_3D;
    const Column *index = result_column(first, "n_eff"),
                 *other = result_column(first, is_3d ? "te_fraction" : "group_index");
    const char *label = result_middle_rows(first).count < first->row_count
                            ? table_text(plot->pool, "%s at %s", index->label,
                                         frequency_text(plot, result_middle_rows(first).first))
                            : index->label;
    const ChartAxis axes[] = {{label, "", NULL},
                              {other->label, "", is_3d ? &(Interval){0, 1} : NULL}};
    return draw_mode_columns((Modes){plot, .columns = {index, other}}, axes, report);
}
