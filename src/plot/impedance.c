// A port as a network analyser shows it: |S| and VSWR, resistance and reactance, and a Smith chart.
#include <stdio.h>

#include "analysis/table.h"
#include "core/constants.h"
#include "plot/kinds.h"
#include "plot/ruler.h"
#include "plot/sorting.h"

// Curves end at these.
static const double MOST_VSWR = 10, MOST_OF_REFERENCE = 10, FLOOR_DB = -80;
// The circles of the Smith chart, in units of the reference impedance.
static const double CIRCLES[] = {0.2, 0.5, 1, 2, 5};

typedef struct {
    const Figure *figure;
    const Result *result;
    const double complex *reflection; // in the engineers' sign
    size_t best;                      // the row that is matched best
    Spot center;
    double radius;
} Smith;

static const double *values_of(const Result *result, const char *name) {
    return result_column(result, name)->values;
}

static Spot spot_of(const Smith *smith, double complex reflection) {
    return (Spot){smith->center.x + smith->radius * creal(reflection),
                  smith->center.y - smith->radius * cimag(reflection)};
}

static double complex reflection_of(double complex impedance) {
    return (impedance - 1) / (impedance + 1);
}

static void draw_circle(const Smith *smith, double complex center, double radius, Color color) {
    const Spot spot = spot_of(smith, center);
    cairo_new_sub_path(smith->figure->canvas);
    cairo_arc(smith->figure->canvas, spot.x, spot.y, radius * smith->radius, 0, 2 * PI);
    figure_stroke_rule(smith->figure, color);
}

static void draw_circles(const Smith *smith) {
    const Theme *theme = smith->figure->theme;
    cairo_t *canvas = smith->figure->canvas;
    cairo_save(canvas);
    cairo_arc(canvas, smith->center.x, smith->center.y, smith->radius, 0, 2 * PI);
    cairo_clip(canvas);
    for (const double *value = CIRCLES; value < CIRCLES + COUNT_OF(CIRCLES); value++) {
        draw_circle(smith, *value / (1 + *value), 1 / (1 + *value), theme->rule);
        draw_circle(smith, 1 + I / *value, 1 / *value, theme->rule);
        draw_circle(smith, 1 - I / *value, 1 / *value, theme->rule);
    }
    cairo_move_to(canvas, smith->center.x - smith->radius, smith->center.y);
    cairo_rel_line_to(canvas, 2 * smith->radius, 0);
    figure_stroke_rule(smith->figure, theme->rule);
    cairo_restore(canvas);
    draw_circle(smith, 0, 1, theme->faint);
}

static void label_circles(const Smith *smith) {
    const Figure *figure = smith->figure;
    TextStyle style = figure_small_text(figure, ALIGN_CENTER);
    style.color = figure->theme->faint;
    const double outside = 1 + 1.3 * figure->font / smith->radius;
    for (const double *value = CIRCLES; value < CIRCLES + COUNT_OF(CIRCLES); value++) {
        char text[32];
        snprintf(text, sizeof text, "%g", *value);
        const Spot spot = spot_of(smith, reflection_of(*value));
        canvas_text(figure->canvas, spot.x, spot.y + 0.7 * figure->font, style, text);
        for (int sign = -1; sign <= 1; sign += 2) {
            snprintf(text, sizeof text, "%sj%g", sign < 0 ? "−" : "", *value);
            const Spot rim = spot_of(smith, outside * reflection_of(I * (sign * *value)));
            canvas_text(figure->canvas, rim.x, rim.y, style, text);
        }
    }
}

// What is not reliable is faint, unless all is so: then it has the alarm's colour.
static void draw_locus(const Smith *smith) {
    const Figure *figure = smith->figure;
    const double *reliable = values_of(smith->result, "reliable");
    const Color doubtful = reliable[smith->best] != 0 ? figure->theme->faint : figure->theme->alarm;
    for (int trusted = 0; trusted < 2; trusted++) {
        for (size_t k = 1; k < smith->result->row_count; k++) {
            if ((reliable[k - 1] != 0 && reliable[k] != 0) == trusted) {
                const Spot from = spot_of(smith, smith->reflection[k - 1]);
                const Spot to = spot_of(smith, smith->reflection[k]);
                cairo_move_to(figure->canvas, from.x, from.y);
                cairo_line_to(figure->canvas, to.x, to.y);
            }
        }
        figure_set_pen(figure, trusted ? figure->theme->series[0] : doubtful, false);
        cairo_stroke(figure->canvas);
    }
}

static void draw_dot(const Smith *smith, size_t row, Color color) {
    const Figure *figure = smith->figure;
    const Spot spot = spot_of(smith, smith->reflection[row]);
    canvas_color(figure->canvas, color, 1);
    cairo_arc(figure->canvas, spot.x, spot.y, 0.3 * figure->font, 0, 2 * PI);
    cairo_fill(figure->canvas);
}

static void mark_row(const Smith *smith, size_t row, Color color) {
    const Figure *figure = smith->figure;
    const Spot spot = spot_of(smith, smith->reflection[row]);
    const Column *spectral = spectral_column(smith->result);
    draw_dot(smith, row, color);
    const bool is_right = spot.x > smith->center.x;
    TextStyle style = figure_small_text(figure, is_right ? ALIGN_RIGHT : ALIGN_LEFT);
    style.color = color;
    canvas_label(figure->canvas, spot.x + (is_right ? -0.5 : 0.5) * figure->font,
                 spot.y - 0.7 * figure->font, style, figure->theme->paper,
                 value_text(spectral->values[row], spectral->unit, 4).text);
}

static const char *best_impedance_text(const Smith *smith, Pool *pool) {
    const double reactance = values_of(smith->result, "reactance")[smith->best];
    return table_text(pool, "%.3g %s j%.3g Ω", values_of(smith->result, "resistance")[smith->best],
                      reactance < 0 ? "−" : "+", fabs(reactance));
}

// The chart alone, beside the numbers of the best match.
static void draw_small_smith(Smith *smith, Pool *pool) {
    const Figure *figure = smith->figure;
    const Result *result = smith->result;
    const Rect box = figure->box;
    const double font = figure->font, key_width = 10 * font;
    smith->center = (Spot){box.x + (box.width - key_width) / 2, box.y + box.height / 2};
    smith->radius = fmax(fmin(box.width - key_width, box.height) / 2 - 0.7 * font, 1);
    draw_circles(smith);
    draw_locus(smith);
    draw_dot(smith, smith->best, figure->theme->series[1]);
    const Column *spectral = spectral_column(result);
    const double level = decibels(pow(cabs(smith->reflection[smith->best]), 2));
    const char *const lines[] = {
        "Best match",
        table_text(pool, "%s", value_text(spectral->values[smith->best], spectral->unit, 4).text),
        table_text(pool, "%s", value_text(level, "dB", 3).text),
        table_text(pool, "VSWR %.3g", values_of(result, "vswr")[smith->best]),
        best_impedance_text(smith, pool),
        table_text(pool, "against %.3g Ω", values_of(result, "impedance")[smith->best])};
    TextStyle style = figure_text(figure, ALIGN_LEFT);
    for (size_t n = 0; n < COUNT_OF(lines); n++) {
        style.color = n == 0 ? figure->theme->faint : figure->theme->ink;
        canvas_text(figure->canvas, box.x + box.width - key_width + 0.3 * font,
                    smith->center.y + 1.5 * ((double)n - 2.5) * font, style, lines[n]);
    }
}

static void draw_smith(Smith *smith, Pool *pool) {
    const Figure *figure = smith->figure;
    const Rect box = figure->box;
    const Result *result = smith->result;
    smith->center = (Spot){box.x + box.width / 2, box.y + box.height / 2 - figure->font};
    smith->radius =
        fmax(fmin(box.width, box.height - 2 * figure->font) / 2 - 2.6 * figure->font, 1);
    draw_circles(smith);
    label_circles(smith);
    draw_locus(smith);
    mark_row(smith, 0, figure->theme->series[0]);
    mark_row(smith, result->row_count - 1, figure->theme->series[0]);
    mark_row(smith, smith->best, figure->theme->series[1]);
    canvas_text(figure->canvas, smith->center.x, smith->center.y + smith->radius + 3 * figure->font,
                figure_text(figure, ALIGN_CENTER),
                table_text(pool, "Best match: %s, against %.3g Ω", best_impedance_text(smith, pool),
                           values_of(result, "impedance")[smith->best]));
}

// The result is a copy, whose columns may be cut off at a limit.
static Curve limited_curve(const Result *result, const char *name, double limit) {
    const Column *column = result_column(result, name);
    for (size_t k = 0; k < result->row_count; k++) {
        column->values[k] = fmax(fmin(column->values[k], limit), -limit);
    }
    return curve_of_column(column, 0);
}

static void draw_charts(const Figure *figure, const Smith *smith, double *decibels_of_rows) {
    const Result *result = smith->result;
    for (size_t k = 0; k < result->row_count; k++) {
        decibels_of_rows[k] = fmax(decibels(pow(cabs(smith->reflection[k]), 2)), FLOOR_DB);
    }
    const Column *x = spectral_column(result);
    const double most = MOST_OF_REFERENCE * values_of(result, "impedance")[smith->best];
    Chart charts[] = {{.y_axis = {"Reflection", "dB", &(Interval){-1, 0}},
                       .curves = {{"Reflection", .values = decibels_of_rows}},
                       .curve_count = 1},
                      {.y_axis = {"VSWR, up to 10", "", &(Interval){1, 2}},
                       .curves = {limited_curve(result, "vswr", MOST_VSWR)},
                       .curve_count = 1},
                      {.y_axis = {"Impedance", "Ω", &(Interval){0, 0}},
                       .curves = {limited_curve(result, "resistance", most),
                                  limited_curve(result, "reactance", most)},
                       .curve_count = 2}};
    const double tops[] = {0, 0.34, 0.58, 1};
    const size_t count = COUNT_OF(charts);
    for (size_t n = 0; n < count; n++) {
        charts[n].x_axis = (ChartAxis){x->label, x->unit, NULL};
        charts[n].count = result->row_count;
        charts[n].x = x->values;
        charts[n].reliable = values_of(result, "reliable");
        charts[n].shares_x_axis = n + 1 < count;
        const Figure part = figure_part(figure, (Rect){0, tops[n], 1, tops[n + 1] - tops[n]});
        chart_draw(&part, &charts[n]);
    }
}

static void draw_port(const Figure *figure, Smith smith, double *levels, Pool *pool) {
    if (figure_is_small(figure)) {
        smith.figure = figure;
        draw_small_smith(&smith, pool);
        return;
    }
    const double share = 0.55; // of the width, for the charts
    Figure smaller = *figure;
    smaller.font *= 0.85;
    const Figure left = figure_part(&smaller, (Rect){0, 0, share, 1});
    const Figure right = figure_part(&smaller, (Rect){share, 0, 1 - share, 1});
    smith.figure = &right;
    draw_smith(&smith, pool);
    draw_charts(&left, &smith, levels);
}

bool plot_impedance(const Figure *figure, const Result *result) {
    Pool pool = {0};
    Result sorted;
    double complex *reflection = pool_allocate(&pool, result->row_count, sizeof *reflection);
    double *levels = pool_allocate(&pool, result->row_count, sizeof *levels);
    const bool is_sorted = sort_by_frequency(result, &sorted, &pool) && !pool.failed;
    for (size_t k = 0; is_sorted && k < sorted.row_count; k++) {
        reflection[k] = reflection_of(
            (values_of(&sorted, "resistance")[k] + I * values_of(&sorted, "reactance")[k]) /
            values_of(&sorted, "impedance")[k]);
    }
    if (is_sorted) {
        const Smith smith = {.result = &sorted,
                             .reflection = reflection,
                             .best = result_best_match(&sorted, reflection)};
        draw_port(figure, smith, levels, &pool);
    }
    pool_free(&pool);
    return is_sorted;
}
