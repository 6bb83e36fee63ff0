// Figures of diffraction orders and of band diagrams over the parameter.
#include "analysis/table.h"
#include "plot/kinds.h"
#include "plot/orders.h"
#include "sweep/figures.h"

typedef struct {
    const SweepPlot *plot;
    ShownOrders orders;
    double *x, *reliable, *powers; // the last by order, side and point
    size_t count;
} OrderCurves;

static double middle_frequency(const Result *result) {
    const double *frequencies = result->columns[PLACE_FREQUENCY].values;
    const double middle = (frequencies[0] + frequencies[result->row_count - 1]) / 2;
    double nearest = frequencies[0];
    for (size_t row = 0; row < result->row_count; row++) {
        nearest =
            fabs(frequencies[row] - middle) < fabs(nearest - middle) ? frequencies[row] : nearest;
    }
    return nearest;
}

static Status add_orders(void *context, size_t run, RunRecord *record, Report *report) {
    (void)report;
    OrderCurves *curves = context;
    const Result *result = &record->results.items[curves->plot->result];
    const Column *r = result_column(result, "r");
    const size_t point = curves->count++, runs = curves->plot->overview->journal->finished;
    const double frequency = result->row_count > 0 ? middle_frequency(result) : 0;
    curves->x[point] = sweep_plot_value(curves->plot, run);
    for (size_t row = 0; row < result->row_count; row++) {
        const size_t n = orders_find(&curves->orders, result, row);
        if (result->columns[PLACE_FREQUENCY].values[row] == frequency) {
            curves->reliable[point] = result_column(result, "reliable")->values[row];
            curves->powers[2 * n * runs + point] = r[0].values[row];
            curves->powers[(2 * n + 1) * runs + point] = r[1].values[row];
        }
    }
    return STATUS_OK;
}

// The first run's strongest orders, in the middle of the band.
Status draw_orders(const SweepPlot *plot, Report *report) {
    const size_t runs = plot->overview->journal->finished;
    OrderCurves curves = {
        plot, orders_strongest(plot->first), pool_allocate(plot->pool, runs, sizeof(double)),
        pool_allocate(plot->pool, runs, sizeof(double)),
        .powers = pool_allocate(plot->pool, runs * 2 * (MOST_CURVES + 1), sizeof(double))};
    if (plot->pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(visit_by_value(plot, add_orders, &curves, report));
    Chart chart = {sweep_plot_axis(plot), .count = curves.count, curves.x,
                   .reliable = curves.reliable};
    chart.x_axis.label = table_text(plot->pool, "At mid-band: %s", chart.x_axis.label);
    Chart charts[] = {chart, chart};
    for (size_t n = 0; n < 2 * curves.orders.count; n++) {
        charts[n % 2].curves[n / 2].values = curves.powers + n * runs;
    }
    orders_draw(plot->figure, &curves.orders, charts);
    return STATUS_OK;
}

typedef struct {
    const SweepPlot *plot;
    double *x, *frequencies;
    size_t count;
} GapMap;

static Status add_bands(void *context, size_t run, RunRecord *record, Report *report) {
    (void)report;
    GapMap *map = context;
    const Result *result = &record->results.items[map->plot->result];
    for (size_t row = 0; row < result->row_count; row++, map->count++) {
        map->x[map->count] = sweep_plot_value(map->plot, run);
        map->frequencies[map->count] = result_column(result, "frequency_hz")->values[row];
    }
    return STATUS_OK;
}

// Every mode of every run is a dot, so the gaps stay clear.
Status draw_gap_map(const SweepPlot *plot, Report *report) {
    const size_t count = plot->overview->extents[plot->result].all_rows;
    GapMap map = {plot, pool_allocate(plot->pool, count, sizeof(double)),
                  .frequencies = pool_allocate(plot->pool, count, sizeof(double))};
    if (plot->pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(visit_by_value(plot, add_bands, &map, report));
    const Chart chart = {sweep_plot_axis(plot),
                         {"Frequency", "Hz", NULL},
                         map.count,
                         map.x,
                         {{.values = map.frequencies}},
                         1,
                         .style = CHART_DOTS};
    chart_draw(plot->figure, &chart);
    return STATUS_OK;
}
