#include "plot/chart.h"

#include <string.h>

// Up to so many points are drawn as dots too.
enum { FEW_POINTS = 16 };
// A level further below the highest than this is off the chart.
static const double DECIBEL_DEPTH = 80;

static Color color_of(const Figure *figure, const Chart *chart, size_t curve) {
    return figure->theme->series[(chart->first_color + curve) % SERIES_COLORS];
}

static bool is_reliable(const Chart *chart, size_t point) {
    return chart->reliable == NULL || chart->reliable[point] != 0;
}

static size_t count_reliable(const Chart *chart) {
    size_t count = 0;
    for (size_t k = 0; k < chart->count; k++) {
        count += is_reliable(chart, k);
    }
    return count;
}

static Interval padded(Interval span, double share) {
    const double margin = span.low < span.high ? share * (span.high - span.low) : 0;
    return (Interval){span.low - margin, span.high + margin};
}

static Interval x_span(const Chart *chart) {
    Interval span = chart->x_axis.covers ? *chart->x_axis.covers : EMPTY_INTERVAL;
    if (chart->count > 0) {
        interval_add(&span, chart->x[0]);
        interval_add(&span, chart->x[chart->count - 1]);
    }
    const bool has_dots = chart->style == CHART_DOTS || chart->count <= FEW_POINTS;
    return padded(span, chart->style == CHART_STEMS ? 0.12 : has_dots ? 0.06 : 0);
}

static Interval y_span(const Chart *chart) {
    if (chart->style == CHART_PHASES) {
        return padded((Interval){-180, 180}, 0.05);
    }
    Interval span = EMPTY_INTERVAL;
    const bool takes_all = count_reliable(chart) == 0;
    for (const Curve *curve = chart->curves; curve < chart->curves + chart->curve_count; curve++) {
        for (size_t k = 0; k < chart->count; k++) {
            if (!takes_all && !is_reliable(chart, k)) {
                continue;
            }
            interval_add(&span, curve->values[k]);
            if (curve->error != NULL && isfinite(curve->error[k])) {
                interval_add(&span, curve->extrapolated[k] - curve->error[k]);
                interval_add(&span, curve->extrapolated[k] + curve->error[k]);
            }
        }
    }
    if (strcmp(chart->y_axis.unit, "dB") == 0) {
        span.low = fmax(span.low, span.high - DECIBEL_DEPTH);
    }
    if (chart->y_axis.covers != NULL) {
        interval_add(&span, chart->y_axis.covers->low);
        interval_add(&span, chart->y_axis.covers->high);
    }
    return padded(span, chart->count == 1 ? 0.1 : 0.05);
}

// Half-way to the point before, or the far end of the axis where there is none.
static double border_before(const Axes *axes, const Chart *chart, size_t point) {
    if (point > 0 && point < chart->count) {
        return axes_spot(axes, (chart->x[point - 1] + chart->x[point]) / 2, 0).x;
    }
    const bool rises = chart->x[0] <= chart->x[chart->count - 1];
    return axes->area.x + ((point == 0) == rises ? 0 : axes->area.width);
}

// Shades unreliable points in the alarm colour. It fades the curves, unless no point is reliable.
static void shade_unreliable(const Axes *axes, const Chart *chart) {
    const Figure *figure = axes->figure;
    const double fading = count_reliable(chart) > 0 ? 0.45 : 0;
    for (size_t first = 0, end = 0; first < chart->count; first = ++end) {
        while (end < chart->count && !is_reliable(chart, end)) {
            end++;
        }
        if (end > first) {
            const double a = border_before(axes, chart, first), b = border_before(axes, chart, end);
            const Rect stretch = {fmin(a, b), axes->area.y, fabs(b - a), axes->area.height};
            canvas_box(figure->canvas, stretch, 0, figure->theme->paper, fading);
            canvas_box(figure->canvas, stretch, 0, figure->theme->alarm, 0.13);
        }
    }
}

static void draw_stems(const Axes *axes, const Chart *chart, const Curve *curve, Color color) {
    cairo_t *canvas = axes->figure->canvas;
    for (size_t k = 0; k < chart->count; k++) {
        const Spot top = axes_spot(axes, chart->x[k], curve->values[k]);
        cairo_move_to(canvas, top.x, axes_spot(axes, 0, 0).y);
        cairo_line_to(canvas, top.x, top.y);
    }
    figure_set_pen(axes->figure, color, false);
    cairo_stroke(canvas);
}

// A lone point has its value beside it: to the right and to the left in turn.
static void label_point(const Axes *axes, const Chart *chart, size_t curve) {
    const Figure *figure = axes->figure;
    const double value = chart->curves[curve].values[0];
    const Spot spot = axes_spot(axes, chart->x[0], value);
    TextStyle style = figure_text(figure, curve % 2 ? ALIGN_RIGHT : ALIGN_LEFT);
    style.color = color_of(figure, chart, curve);
    canvas_label(figure->canvas, spot.x + (curve % 2 ? -0.9 : 0.9) * figure->font, spot.y, style,
                 figure->theme->paper, value_text(value, chart->y_axis.unit, 4).text);
}

static void draw_curve(const Axes *axes, const Chart *chart, size_t index) {
    const Curve *curve = &chart->curves[index];
    const Color color = color_of(axes->figure, chart, index);
    const Track track = {.figure = axes->figure,
                         .place = axes_place,
                         .axes = axes,
                         .x = chart->x,
                         .count = chart->count,
                         .largest_jump = chart->style == CHART_PHASES ? 180 : 0};
    if (chart->style == CHART_STEMS) {
        draw_stems(axes, chart, curve, color);
    } else if (chart->count == 1) {
        label_point(axes, chart, index);
    } else if (chart->style == CHART_LINES ||
               (chart->style == CHART_PHASES && chart->count > FEW_POINTS)) {
        curve_draw_band(&track, curve, color);
        curve_draw_line(&track, curve, color);
    }
    if (chart->style >= CHART_STEMS || chart->count <= FEW_POINTS) {
        curve_draw_dots(&track, curve, color);
    }
}

// A small figure has the y axis's title here too.
static void draw_heading(const Axes *axes, const Chart *chart) {
    const Figure *figure = axes->figure;
    Caption captions[MOST_CURVES + 2];
    size_t count = 0;
    for (; chart->curve_count > 1 && count < chart->curve_count; count++) {
        const Curve *curve = &chart->curves[count];
        captions[count] = (Caption){curve->label, color_of(figure, chart, count),
                                    curve->dashed ? SWATCH_DASHES : SWATCH_LINE};
    }
    if (count_reliable(chart) < chart->count) {
        captions[count++] = (Caption){"not reliable", figure->theme->alarm, SWATCH_AREA};
    }
    if (curve_has_band(chart->curves[0].error, chart->count)) {
        captions[count++] = curve_band_caption(figure);
    }
    double left = figure->box.x + 0.4 * figure->font;
    if (figure_is_small(figure)) {
        const TextStyle style = figure_small_text(figure, ALIGN_LEFT);
        canvas_text(figure->canvas, left, axes_heading_y(axes), style, axes->y.title);
        left += canvas_text_width(figure->canvas, style, axes->y.title) + figure->font / 2;
    } else {
        axes_draw_y_title(axes);
    }
    figure_draw_legend(figure, left, axes->area.x + axes->area.width, axes_heading_y(axes),
                       captions, count);
}

Axes chart_draw(const Figure *figure, const Chart *chart) {
    const Rect area = axes_area(figure, !chart->shares_x_axis);
    const ChartAxis *x = &chart->x_axis, *y = &chart->y_axis;
    const Axes axes = {
        figure, area,
        ruler_create(x->label, x->unit, x_span(chart), area.width / figure->font / X_TICK_ROOM),
        ruler_create(y->label, y->unit, y_span(chart), area.height / figure->font / Y_TICK_ROOM)};
    cairo_save(figure->canvas);
    cairo_new_path(figure->canvas);
    axes_draw_grid(&axes);
    axes_draw_frame(&axes, !chart->shares_x_axis);
    draw_heading(&axes, chart);
    cairo_rectangle(figure->canvas, area.x + 1, area.y + 1, area.width - 1, area.height - 1);
    cairo_clip(figure->canvas);
    for (size_t index = 0; index < chart->curve_count; index++) {
        draw_curve(&axes, chart, index);
    }
    shade_unreliable(&axes, chart);
    cairo_restore(figure->canvas);
    return axes;
}
