// Results that are curves over time or over the spectrum.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/constants.h"
#include "plot/chart.h"
#include "plot/kinds.h"
#include "plot/sorting.h"

enum { MOST_NAMED_RESONANCES = 12 };

static const Interval ZERO = {0, 0}, ZERO_TO_ONE = {0, 1}, FIRST_DECIBEL = {-1, 0};

// Neighbouring columns over the column `x`. A lone curve lends its label to the axis.
static Chart chart_of(const Result *result, const Column *x, const Column *first, size_t count) {
    const Column *reliable = result_column(result, "reliable");
    Chart chart = {.x_axis = {x->label, x->unit, NULL},
                   .y_axis = {first->label, first->unit, NULL},
                   .count = result->row_count,
                   .x = x->values,
                   .curve_count = count,
                   .style = first->role == COLUMN_PHASE ? CHART_PHASES : CHART_LINES,
                   .reliable = reliable ? reliable->values : NULL};
    for (size_t k = 0; k < count; k++) {
        chart.curves[k] = curve_of_column(&first[k], 0);
    }
    return chart;
}

void draw_stacked(const Figure *figure, Chart *major, const Chart *minor) {
    if (figure_is_small(figure)) {
        chart_draw(figure, major);
        return;
    }
    const double split = 0.54;
    const Figure upper = figure_part(figure, (Rect){0, 0, 1, split});
    const Figure lower = figure_part(figure, (Rect){0, split, 1, 1 - split});
    major->shares_x_axis = true;
    chart_draw(&upper, major);
    chart_draw(&lower, minor);
}

// The components that share the first one's unit above, and the others below.
void plot_probe(const Figure *figure, const Result *result) {
    const Column *time = &result->columns[0];
    const size_t count = result->column_count - 1, above = count / 2;
    Chart upper = chart_of(result, time, time + 1, above);
    Chart lower = chart_of(result, time, time + 1 + above, count - above);
    const char field[] = {lower.y_axis.label[0], '\0'};
    lower.y_axis.label = field;
    if (above > 1) {
        upper.y_axis.label = "E";
    } else {
        lower.first_color = 1;
    }
    upper.y_axis.covers = lower.y_axis.covers = &ZERO;
    draw_stacked(figure, &upper, &lower);
}

// Of a probe's magnitudes that share the first one's unit. Each is followed by its phase.
static const Column *strongest_magnitude(const Result *result) {
    const Column *strongest = &result->columns[PLACE_FIRST_VALUE];
    double peak = 0;
    const Column *reliable = &result->columns[result->column_count - 1];
    for (const Column *size = strongest;
         size < reliable && strcmp(size->unit, strongest->unit) == 0; size += 2) {
        for (size_t row = 0; row < result->row_count; row++) {
            strongest = size->values[row] > peak ? size : strongest;
            peak = fmax(peak, size->values[row]);
        }
    }
    return strongest;
}

// A faint reflectance, as of a coating, would vanish on an axis that reaches 1, so it gets its own.
static void draw_transmission(const Figure *figure, const Result *result, const Column *x) {
    const double faint = 0.1;
    const Column *r = &result->columns[PLACE_FIRST_VALUE];
    Chart shares = chart_of(result, x, r, 3);
    shares.y_axis = (ChartAxis){"Share of power", "", &ZERO_TO_ONE};
    for (size_t row = 0; row < result->row_count; row++) {
        if (r->values[row] > faint) {
            chart_draw(figure, &shares);
            return;
        }
    }
    Chart reflectance = chart_of(result, x, r, 1);
    reflectance.y_axis.covers = &ZERO;
    draw_stacked(figure, &shares, &reflectance);
}

static void draw_echo(const Figure *figure, const Result *result, const Column *x) {
    const Column *value = result_column(result, "value");
    Chart decibels = chart_of(result, x, result_column(result, "value_db"), 1);
    Chart linear = chart_of(result, x, value, 1);
    const bool is_width = strcmp(value->unit, "m") == 0;
    decibels.y_axis.label = linear.y_axis.label = is_width ? "Width" : "RCS";
    decibels.y_axis.unit = is_width ? "dB re 1 m" : "dB re 1 m²";
    linear.y_axis.covers = &ZERO;
    draw_stacked(figure, &decibels, &linear);
}

static void draw_spectrum(const Figure *figure, const Result *result) {
    const Column *x = spectral_column(result), *first = &result->columns[PLACE_FIRST_VALUE];
    if (result->kind == RESULT_PORT || result->kind == RESULT_PROBE_SPECTRUM) {
        const Column *size = result->kind == RESULT_PORT ? result_column(result, "s_db")
                                                         : strongest_magnitude(result);
        Chart magnitude = chart_of(result, x, size, 1);
        Chart phase = chart_of(result, x, size + 1, 1);
        magnitude.y_axis.covers = result->kind == RESULT_PORT ? &FIRST_DECIBEL : &ZERO;
        phase.y_axis.label = "Phase";
        phase.first_color = 1;
        draw_stacked(figure, &magnitude, &phase);
        return;
    }
    if (result->kind == RESULT_TRANSMISSION) {
        draw_transmission(figure, result, x);
        return;
    }
    if (result->kind == RESULT_FARFIELD) {
        draw_echo(figure, result, x);
        return;
    }
    Chart chart = chart_of(result, x, first, result->kind == RESULT_SCATTERING ? 3 : 1);
    chart.y_axis.covers = &ZERO;
    if (result->kind == RESULT_SCATTERING) {
        chart.y_axis.label = strcmp(first->unit, "m") == 0 ? "Width" : "Cross-section";
        chart.curves[2].dashed = true; // without loss, extinction lies on scattering
    }
    chart_draw(figure, &chart);
}

bool plot_spectrum(const Figure *figure, const Result *result) {
    Pool pool = {0};
    Result sorted;
    const bool is_sorted = sort_by_frequency(result, &sorted, &pool);
    if (is_sorted) {
        draw_spectrum(figure, &sorted);
    }
    pool_free(&pool);
    return is_sorted;
}

static ShortText quality_text(double q) {
    ShortText result = {"Q = ∞"};
    if (isfinite(q)) {
        snprintf(result.text, sizeof result.text, q >= 100 && q < 1e6 ? "Q = %.0f" : "Q = %.3g", q);
    }
    return result;
}

static bool overlaps_any(Rect box, const Rect *others, size_t count) {
    for (const Rect *other = others; other < others + count; other++) {
        if (box.x < other->x + other->width && other->x < box.x + box.width &&
            box.y < other->y + other->height && other->y < box.y + box.height) {
            return true;
        }
    }
    return false;
}

// Writes the place and the Q above each stem that has room, the tallest first.
static void name_resonances(const Axes *axes, const Result *result, const Rank *by_amplitude) {
    const Figure *figure = axes->figure;
    const Column *x = spectral_column(result), *q = result_column(result, "q");
    const TextStyle style = figure_small_text(figure, ALIGN_CENTER);
    const double width = 6.5 * style.size, line = 1.3 * style.size;
    const double left = axes->area.x, right = left + axes->area.width - width;
    Rect taken[MOST_NAMED_RESONANCES];
    size_t named = 0;
    for (size_t k = result->row_count; k-- > 0 && named < MOST_NAMED_RESONANCES;) {
        const size_t row = by_amplitude[k].row;
        const Spot top = axes_spot(axes, x->values[row], by_amplitude[k].key);
        const Rect box = {fmin(fmax(top.x - width / 2, left), right), top.y - 2.4 * line, width,
                          2 * line};
        if (!overlaps_any(box, taken, named)) {
            taken[named++] = box;
            canvas_label(figure->canvas, box.x + width / 2, box.y + 0.4 * line, style,
                         figure->theme->paper, value_text(x->values[row], x->unit, 5).text);
            canvas_label(figure->canvas, box.x + width / 2, box.y + 1.5 * line, style,
                         figure->theme->paper, quality_text(q->values[row]).text);
        }
    }
}

static void draw_resonances(const Figure *figure, const Result *result, const Rank *by_amplitude) {
    const Column *x = spectral_column(result);
    const Band band = result->monitor->band;
    const Interval searched =
        x == &result->columns[PLACE_FREQUENCY]
            ? (Interval){band.low, band.high}
            : (Interval){SPEED_OF_LIGHT / band.high, SPEED_OF_LIGHT / band.low};
    const double tallest = by_amplitude[result->row_count - 1].key;
    const Interval with_headroom = {0, tallest * (figure_is_small(figure) ? 1.45 : 1.12)};
    Chart chart = chart_of(result, x, result_column(result, "amplitude"), 1);
    chart.style = CHART_STEMS;
    chart.x_axis.covers = band.low > 0 ? &searched : NULL;
    chart.y_axis.covers = &with_headroom;
    const Axes axes = chart_draw(figure, &chart);
    name_resonances(&axes, result, by_amplitude);
}

bool plot_resonances(const Figure *figure, const Result *result) {
    Pool pool = {0};
    Result sorted;
    const Rank *by_amplitude =
        sort_by_frequency(result, &sorted, &pool)
            ? rank_rows(result_column(&sorted, "amplitude")->values, sorted.row_count, &pool)
            : NULL;
    const bool is_ranked = by_amplitude != NULL;
    if (is_ranked) {
        draw_resonances(figure, &sorted, by_amplitude);
    }
    pool_free(&pool);
    return is_ranked;
}
