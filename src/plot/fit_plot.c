#include "plot/fit_plot.h"

#include <math.h>

#include "core/constants.h"
#include "media/material.h"
#include "plot/chart.h"
#include "plot/kinds.h"
#include "plot/plot.h"
#include "scenario/optical_data.h"

enum { FIT_POINTS = 1200, MOST_DOTS = 120, PARTS = 2 };

// n and k against the wavelength or the frequency.
typedef struct {
    double x[FIT_POINTS], parts[PARTS][FIT_POINTS];
    size_t count;
} Points;

static double place_of(const MeasuredFit *fit, double frequency) {
    return fit->band.low >= LOWEST_OPTICAL_HERTZ ? SPEED_OF_LIGHT / frequency : frequency;
}

static void add_point(Points *points, double x, double n, double k) {
    points->x[points->count] = x;
    points->parts[0][points->count] = n;
    points->parts[1][points->count++] = k;
}

static void trace_fit(const MeasuredFit *fit, Points *points) {
    for (int k = 0; k < FIT_POINTS; k++) {
        const double frequency =
            fit->band.low * pow(fit->band.high / fit->band.low, k / (FIT_POINTS - 1.0));
        const double complex index = material_index(fit->fitted, frequency);
        add_point(points, place_of(fit, frequency), creal(index), cimag(index));
    }
}

// The rows in the band, and the nearest one on each side.
static void trace_data(const MeasuredFit *fit, Points *points) {
    const OpticalData *data = fit->data;
    const size_t from = optical_row_from(data, fit->band.low * (1 + 1e-9));
    const size_t to = optical_row_from(data, fit->band.high * (1 - 1e-9));
    const size_t first = from - (from > 0), count = to + (to < data->count) - first;
    const size_t most = data->is_formula ? MOST_DOTS / 3 : MOST_DOTS;
    const size_t shown = count < most ? count : most;
    for (size_t k = 0; k < shown; k++) {
        const OpticalRow *row = &data->rows[first + spread_evenly(k, shown, count)];
        add_point(points, place_of(fit, row->frequency), row->n, row->k);
    }
}

static Interval span_of(const double *values, size_t count) {
    Interval span = {INFINITY, -INFINITY};
    for (size_t k = 0; k < count; k++) {
        span = (Interval){fmin(span.low, values[k]), fmax(span.high, values[k])};
    }
    return span;
}

static Spot place(const void *axes, double x, double y) {
    return axes_spot(axes, x, y);
}

static void shade_poor_bands(const Axes *axes, const MeasuredFit *fit) {
    const Figure *figure = axes->figure;
    for (size_t k = 0; k < fit->poor_count; k++) {
        const double a = axes_spot(axes, place_of(fit, fit->poor[k].low), 0).x;
        const double b = axes_spot(axes, place_of(fit, fit->poor[k].high), 0).x;
        const double left = fmax(fmin(a, b) - figure->font / 4, axes->area.x);
        const double right = fmin(fmax(a, b) + figure->font / 4, axes->area.x + axes->area.width);
        canvas_box(figure->canvas, (Rect){left, axes->area.y, right - left, axes->area.height}, 0,
                   figure->theme->alarm, 0.15);
    }
}

static void draw_legend(const Axes *axes, const MeasuredFit *fit) {
    const Theme *theme = axes->figure->theme;
    const Caption captions[] = {
        {fit->data->is_formula ? "formula" : "data", theme->series[1], SWATCH_DOT},
        {"fit", theme->series[0], SWATCH_LINE},
        {"poor fit", theme->alarm, SWATCH_AREA}};
    figure_draw_legend(axes->figure, axes->area.x, axes->area.x + axes->area.width,
                       axes_heading_y(axes), captions, COUNT_OF(captions) - (fit->poor_count == 0));
}

static void draw_part(const Figure *whole, const MeasuredFit *fit, const Points *line,
                      const Points *dots, int part) {
    const Figure figure = figure_part(whole, (Rect){0, part * 0.46, 1, part ? 0.54 : 0.46});
    const Interval across = span_of(dots->x, dots->count);
    Interval up = span_of(dots->parts[part], dots->count);
    up.low = part == 1 ? fmin(up.low, 0) : up.low;
    const bool optical = fit->band.low >= LOWEST_OPTICAL_HERTZ;
    const Chart chart = {{optical ? "Wavelength" : "Frequency", optical ? "m" : "Hz", &across},
                         {part ? "Extinction k" : "Index n", "", &up},
                         line->count,
                         line->x,
                         {{.values = line->parts[part]}},
                         1,
                         .shares_x_axis = part == 0};
    const Axes axes = chart_draw(&figure, &chart);
    shade_poor_bands(&axes, fit);
    curve_draw_dots(&(Track){&figure, place, &axes, dots->x, .count = dots->count},
                    &(Curve){.values = dots->parts[part]}, figure.theme->series[1]);
    if (part == 0) {
        draw_legend(&axes, fit);
    }
}

Status fit_plot_create(const MeasuredFit *fit, const Scenario *scenario, Image *image,
                       Report *report) {
    Points line = {0}, dots = {0};
    trace_fit(fit, &line);
    trace_data(fit, &dots);
    Slide slide = slide_titled("Material fit", scenario, fit->fitted->section.name);
    TRY(slide_open(&slide, image, report));
    for (int part = 0; part < PARTS; part++) {
        draw_part(&slide.figure, fit, &line, &dots, part);
    }
    return slide_close(&slide, image, STATUS_OK, report);
}
