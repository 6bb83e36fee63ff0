// All the curves of an S-matrix: in one chart with their phases if they are few, and else in a
// chart for each excited port.
#include "analysis/network.h"
#include "analysis/table.h"
#include "plot/kinds.h"
#include "plot/sorting.h"
#include "scenario/limits.h"

// Curves end at this many dB.
static const double FLOOR = -80;
static const Interval FIRST_DECIBEL = {-1, 0};
// More would be too small to read.
enum { MOST_CHARTS = 25 };

typedef struct {
    const Result *result;
    const Scenario *scenario;
    Pool *pool;
    size_t runs[LIMIT_PORTS], run_count; // those that have sent waves
} Matrix;

// Of the entries from `first` on, which count port by port within each of the matrix's runs.
static Chart chart_of(const Matrix *matrix, size_t first, size_t count, NetworkPart part) {
    const Result *result = matrix->result;
    const size_t ports = matrix->scenario->port_count;
    const Column *x = spectral_column(result);
    Chart chart = {.x_axis = {x->label, x->unit, NULL},
                   .y_axis = part == NETWORK_DB ? (ChartAxis){"|S|", "dB", &FIRST_DECIBEL}
                                                : (ChartAxis){"Phase", "°", NULL},
                   .count = result->row_count,
                   .x = x->values,
                   .curve_count = count,
                   .style = part == NETWORK_DB ? CHART_LINES : CHART_PHASES,
                   .reliable = result_column(result, "reliable")->values};
    for (size_t k = 0; k < count; k++) {
        const Column *column = network_column(
            result, matrix->scenario, matrix->runs[(first + k) / ports], (first + k) % ports, part);
        for (size_t row = 0; row < result->row_count && part == NETWORK_DB; row++) {
            column->values[row] = fmax(column->values[row], FLOOR);
        }
        chart.curves[k] = curve_of_column(column, 0);
        chart.curves[k].dashed =
            (first + k) / ports > first / ports; // by reciprocity it lies on another
    }
    chart.y_axis.label =
        count == 1 && part == NETWORK_DB ? chart.curves[0].label : chart.y_axis.label;
    return chart;
}

static void draw_charts(const Figure *figure, const Matrix *matrix) {
    const size_t ports = matrix->scenario->port_count,
                 per_run = (ports + MOST_CURVES - 1) / MOST_CURVES;
    const size_t all = per_run * matrix->run_count, count = all < MOST_CHARTS ? all : MOST_CHARTS;
    const size_t columns = (size_t)ceil(sqrt((double)count)),
                 rows = (count + columns - 1) / columns;
    Figure smaller = *figure;
    smaller.font *= pow((double)columns, -0.4);
    for (size_t n = 0; n < count; n++) {
        const size_t port = n % per_run * MOST_CURVES, row = n / columns;
        const Chart chart =
            chart_of(matrix, n / per_run * ports + port,
                     ports - port < MOST_CURVES ? ports - port : MOST_CURVES, NETWORK_DB);
        const double width = 1 / (double)columns, height = 1 / (double)rows;
        const Figure tile = figure_part(
            &smaller, (Rect){(double)(n % columns) * width, (double)row * height, width, height});
        chart_draw(&tile, &chart);
    }
    if (all > count) {
        canvas_text(figure->canvas, figure->box.x + figure->box.width,
                    figure->box.y + figure->box.height - smaller.font / 2,
                    figure_small_text(&smaller, ALIGN_RIGHT),
                    table_text(matrix->pool, "the first %zu of %zu charts", count, all));
    }
}

// A small figure shows the first run's column if all would be too many. Of runs in turn, that is
// the one under way.
static void draw_matrix(const Figure *figure, const Matrix *matrix) {
    const size_t ports = matrix->scenario->port_count, entries = ports * matrix->run_count;
    if (entries > MOST_CURVES && !figure_is_small(figure)) {
        draw_charts(figure, matrix);
        return;
    }
    const size_t count = entries <= MOST_CURVES ? entries
                         : ports < MOST_CURVES  ? ports
                                                : MOST_CURVES;
    Chart sizes = chart_of(matrix, 0, count, NETWORK_DB);
    const Chart phases = chart_of(matrix, 0, count, NETWORK_PHASE);
    draw_stacked(figure, &sizes, &phases);
}

bool plot_network(const Figure *figure, const Result *result, const Scenario *scenario) {
    Pool pool = {0};
    Result sorted;
    const bool is_sorted = sort_by_frequency(result, &sorted, &pool);
    Matrix matrix = {&sorted, scenario, .pool = &pool};
    for (size_t run = 0; run < scenario->source_count; run++) {
        if (network_has_run(result, scenario, run)) {
            matrix.runs[matrix.run_count++] = run;
        }
    }
    if (is_sorted) {
        draw_matrix(figure, &matrix);
    }
    pool_free(&pool);
    return is_sorted;
}
