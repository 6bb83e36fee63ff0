// A modes monitor's profiles at its middle frequency, beside their indices if it has a band.
#include <stdio.h>

#include "analysis/table.h"
#include "plot/kinds.h"
#include "plot/sorting.h"

// The share of the width that the curves take.
static const double CHART_SHARE = 0.42;

// One line for each mode, over the frequencies at which it is guided.
static bool draw_index(const Figure *figure, const Result *sorted, const char *name, bool is_upper,
                       Pool *pool) {
    const Column *x = spectral_column(sorted), *column = result_column(sorted, name);
    const double *modes = result_column(sorted, "mode")->values;
    double *places = pool_allocate(pool, 2 * sorted->row_count, sizeof *places);
    if (!places) {
        return false;
    }
    Interval span = {INFINITY, -INFINITY};
    for (size_t row = 0; row < sorted->row_count; row++) {
        span =
            (Interval){fmin(span.low, column->values[row]), fmax(span.high, column->values[row])};
    }
    const Interval band = {fmin(x->values[0], x->values[sorted->row_count - 1]),
                           fmax(x->values[0], x->values[sorted->row_count - 1])};
    const Chart frame = {
        {x->label, x->unit, &band}, {column->label, "", &span}, .shares_x_axis = is_upper};
    const Axes axes = chart_draw(figure, &frame);
    Caption captions[MOST_CURVES];
    size_t named = 0;
    for (int64_t mode = 0; mode < sorted->monitor->mode_count; mode++) {
        double *values = places + sorted->row_count;
        size_t count = 0;
        for (size_t row = 0; row < sorted->row_count; row++) {
            places[count] = x->values[row];
            values[count] = column->values[row];
            count += modes[row] == (double)mode;
        }
        const Color color = figure->theme->series[mode % SERIES_COLORS];
        const Track track = {figure, axes_place, &axes, places, .count = count};
        curve_draw_line(&track, &(Curve){.values = values}, color);
        if (count > 0 && named < MOST_CURVES) {
            captions[named++] =
                (Caption){table_text(pool, mode == 0 ? "mode %lld" : "%lld", (long long)mode),
                          color, SWATCH_LINE};
        }
    }
    figure_draw_legend(figure, axes.area.x, axes.area.x + axes.area.width, axes_heading_y(&axes),
                       captions, is_upper ? named : 0);
    return !pool->failed;
}

static bool draw_indices(const Figure *figure, const Result *result) {
    Pool pool = {0};
    Result sorted;
    const Figure upper = figure_part(figure, (Rect){0, 0, 1, 0.48}),
                 lower = figure_part(figure, (Rect){0, 0.48, 1, 0.52});
    const bool drawn = sort_by_frequency(result, &sorted, &pool) &&
                       draw_index(&upper, &sorted, "n_eff", true, &pool) &&
                       draw_index(&lower, &sorted, "group_index", false, &pool);
    pool_free(&pool);
    return drawn;
}

static bool draw_profiles(Figure figure, const Result *result, const Scenario *scenario,
                          const Grid *grid, RowRange rows) {
    const Column *spectral = spectral_column(result);
    char caption[128];
    snprintf(caption, sizeof caption, "Fields for 1 W%s, and effective indices, at %s",
             grid_is_3d(grid) ? "" : "/m",
             value_text(spectral->values[rows.first], spectral->unit, 4).text);
    canvas_text(figure.canvas, figure.box.x + figure.box.width / 2,
                figure.box.y + 0.7 * figure.font, figure_text(&figure, ALIGN_CENTER), caption);
    figure.box.y += 1.4 * figure.font;
    figure.box.height -= 1.4 * figure.font;
    figure.font *= 0.9;
    return plot_guide_profiles(&figure, result, scenario, grid, rows.first, rows.count);
}

bool plot_guided_modes(const Figure *figure, const Result *result, const Scenario *scenario,
                       const Grid *grid) {
    const RowRange rows = result_middle_rows(result);
    if (figure_is_small(figure)) {
        return plot_guide_profiles(figure, result, scenario, grid, rows.first, 1);
    }
    if (rows.count == result->row_count) {
        return draw_profiles(*figure, result, scenario, grid, rows);
    }
    Figure chart = figure_part(figure, (Rect){0, 0, CHART_SHARE, 1});
    Figure maps = figure_part(figure, (Rect){CHART_SHARE, 0, 1 - CHART_SHARE, 1});
    chart.font = maps.font = 0.8 * figure->font;
    return draw_indices(&chart, result) && draw_profiles(maps, result, scenario, grid, rows);
}
