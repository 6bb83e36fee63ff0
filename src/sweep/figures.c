#include "sweep/figures.h"

#include <string.h>

#include "analysis/far_rows.h"
#include "analysis/network.h"
#include "core/constants.h"
#include "export/png.h"
#include "plot/kinds.h"

static bool sweeps_angle(const SweepPlot *plot) {
    return strcmp(plot->overview->sweep->unit, "rad") == 0;
}

ChartAxis sweep_plot_axis(const SweepPlot *plot) {
    const Sweep *sweep = plot->overview->sweep;
    return (ChartAxis){sweep->parameter, sweeps_angle(plot) ? "°" : sweep->unit, plot->swept};
}

double sweep_plot_value(const SweepPlot *plot, size_t run) {
    return plot->overview->sweep->values.values[run] * (sweeps_angle(plot) ? 180 / PI : 1);
}

double sweep_plot_sign(const SweepPlot *plot) {
    return plot->shows_phase && plot->first->is_circuit ? -1 : 1;
}

// Those of the first excited port, the strongest in the first run first.
static size_t network_columns(const SweepPlot *plot, size_t columns[MOST_CURVES]) {
    const Result *result = plot->first;
    const Scenario *scenario = plot->overview->scenario;
    const size_t count = scenario->port_count < MOST_CURVES ? scenario->port_count : MOST_CURVES;
    const size_t row = result->row_count / 2;
    for (size_t port = 0; port < count; port++) {
        const size_t column =
            (size_t)(network_column(result, scenario, 0, port, NETWORK_DB) - result->columns);
        const bool leads = port > 0 && result->columns[column].values[row] >
                                           result->columns[columns[0]].values[row];
        columns[port] = leads ? columns[0] : column;
        columns[0] = leads ? column : columns[0];
    }
    for (size_t port = 0; port < count && plot->shows_phase; port++) {
        columns[port] += NETWORK_PHASE - NETWORK_DB;
    }
    return count;
}

size_t sweep_plot_columns(const SweepPlot *plot, size_t columns[MOST_CURVES]) {
    static const char *const names[RESULT_LOAD + 1][MOST_CURVES] = {
        [RESULT_FLUX] = {"power"},
        [RESULT_TRANSMISSION] = {"t", "r", "a"},
        [RESULT_SCATTERING] = {"scattering", "absorption", "extinction"},
        [RESULT_PORT] = {"s_db"},
        [RESULT_LOAD] = {"power"},
        [RESULT_EMISSION] = {"purcell"}};
    const Result *result = plot->first;
    if (result->kind == RESULT_PROBE_SPECTRUM) { // it follows the probe, with two columns for one
        columns[0] = 2 * overview_trace_column(plot->overview, result - 1) + plot->shows_phase;
        return 1;
    }
    if (result->kind == RESULT_NETWORK) {
        return network_columns(plot, columns);
    }
    if (result->kind == RESULT_FARFIELD) {
        columns[0] = (size_t)(far_level_column(result) - result->columns);
        return 1;
    }
    if (plot->shows_phase) {
        const bool is_port = result->kind == RESULT_PORT;
        columns[0] = (size_t)(result_column(result, is_port ? "s_phase_deg" : "t_phase_deg") -
                              result->columns);
        columns[1] = columns[0] - 1;
        return is_port ? 1 : 2;
    }
    size_t count = 0;
    for (; names[result->kind][count]; count++) {
        columns[count] =
            (size_t)(result_column(result, names[result->kind][count]) - result->columns);
    }
    return count;
}

size_t sweep_plot_spectral_column(const SweepPlot *plot) {
    double highest = plot->overview->extents[plot->result].first_column.high;
    Column columns[PLACE_FIRST_VALUE] = {[PLACE_FREQUENCY].values = &highest};
    return (size_t)(spectral_column(&(Result){.columns = columns}) - columns);
}

static Status draw_spectra(const SweepPlot *plot, Report *report) {
    return plot->overview->extents[plot->result].most_rows <= MOST_CURVES
               ? draw_curves(plot, report)
               : draw_spectral_map(plot, report);
}

static Status draw_with_phase(const SweepPlot *plot, Report *report) {
    Figure whole = *plot->figure;
    whole.font *= 0.8;
    const Figure upper = figure_part(&whole, (Rect){0, 0, 1, 0.465});
    const Figure lower = figure_part(&whole, (Rect){0, 0.465, 1, 0.535});
    SweepPlot part = *plot;
    part.figure = &upper;
    part.shares_x_axis = true;
    TRY(draw_spectra(&part, report));
    part.figure = &lower;
    part.shares_x_axis = false;
    part.shows_phase = true;
    return draw_spectra(&part, report);
}

static Status draw(const SweepPlot *plot, Report *report) {
    switch (plot->first->kind) {
    case RESULT_PROBE:
        return draw_radargram(plot, report);
    case RESULT_FIELD:
        return draw_field_maps(plot, report);
    case RESULT_FARFIELD:
        return plot->first->monitor->far_directions == FAR_MONOSTATIC
                   ? draw_spectra(plot, report)
                   : draw_pattern_map(plot, report);
    case RESULT_RESONANCE:
        return draw_resonances(plot, report);
    case RESULT_MODES:
        return draw_guided_modes(plot, report);
    case RESULT_PROBE_SPECTRUM:
    case RESULT_PORT:
    case RESULT_NETWORK:
        return draw_with_phase(plot, report);
    case RESULT_TRANSMISSION:
        return plot->overview->extents[plot->result].most_rows <= MOST_CURVES &&
                       result_column(plot->first, "t_phase_deg")
                   ? draw_with_phase(plot, report)
                   : draw_spectra(plot, report);
    case RESULT_DIFFRACTION:
        return draw_orders(plot, report);
    case RESULT_BANDS:
        return draw_gap_map(plot, report);
    default:
        return draw_spectra(plot, report);
    }
}

Slide figure_slide(const SweepOverview *overview, size_t result) {
    const Result *first = &overview->first.results.items[result];
    Slide slide = slide_of(first, overview->scenario);
    slide.title =
        first->kind == RESULT_PROBE && !overview_is_optical(overview) ? "Radargram" : slide.title;
    return slide;
}

Status figure_create(Slide slide, const SweepOverview *overview, size_t result, Image *image,
                     Report *report) {
    TRY(slide_open(&slide, image, report));
    Pool pool = {0};
    SweepPlot plot = {&slide.figure, overview, result, &overview->first.results.items[result],
                      .pool = &pool};
    const size_t last = overview->sweep->values.count - 1;
    const Interval swept = {sweep_plot_value(&plot, overview->by_value[0]),
                            sweep_plot_value(&plot, overview->by_value[last])};
    plot.swept = &swept;
    const Status drawn = draw(&plot, report);
    pool_free(&pool);
    return slide_close(&slide, image, drawn, report);
}

Status figure_save(const char *path, const SweepOverview *overview, size_t result, Report *report) {
    Image image = {0};
    TRY(figure_create(figure_slide(overview, result), overview, result, &image, report));
    const Status saved = png_save(path, &image, report);
    image_free(&image);
    return saved;
}
