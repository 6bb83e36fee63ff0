// A band diagram: the modes along the path, the gaps, and the light line of an open domain.
#include <stdio.h>

#include "core/constants.h"
#include "plot/axes.h"
#include "plot/kinds.h"
#include "scenario/band_path.h"

typedef struct {
    Axes axes;
    const Scenario *scenario;
    const double *point, *band, *frequency, *light_line, *gap_from, *gap_to;
    size_t rows;
    bool is_open;
} BandPlot;

static Spot spot_of_row(const BandPlot *plot, size_t row) {
    return axes_spot(&plot->axes, band_path_distance(plot->scenario, (size_t)plot->point[row]),
                     plot->frequency[row]);
}

static bool leaks(const BandPlot *plot, size_t row) {
    return plot->is_open && plot->frequency[row] >= plot->light_line[row];
}

static void draw_corners(const BandPlot *plot) {
    const BandPath *path = &plot->scenario->band_path;
    const Figure *figure = plot->axes.figure;
    const Rect area = plot->axes.area;
    for (size_t n = 0; n < path->corner_count; n++) {
        const double distance = band_path_distance(plot->scenario, n * path->leg_points);
        const double x = floor(axes_spot(&plot->axes, distance, 0).x) + 0.5;
        const char letter[] = {path->corners[n].letter, '\0'};
        cairo_move_to(figure->canvas, x, area.y);
        cairo_rel_line_to(figure->canvas, 0, area.height);
        figure_stroke_rule(figure, figure->theme->faint);
        canvas_text(figure->canvas, x, area.y + area.height + 1.1 * figure->font,
                    figure_text(figure, ALIGN_CENTER), *letter == 'G' ? "Γ" : letter);
    }
}

// Returns whether there is any.
static bool draw_gaps(const BandPlot *plot) {
    const Figure *figure = plot->axes.figure;
    const Rect area = plot->axes.area;
    bool any = false;
    for (size_t row = 0; row < plot->rows; row++) {
        size_t first = 0;
        while (plot->band[first] != plot->band[row]) {
            first++;
        }
        if (first == row && plot->gap_to[row] > 0) {
            const double top = axes_spot(&plot->axes, 0, plot->gap_to[row]).y;
            const double bottom = axes_spot(&plot->axes, 0, plot->gap_from[row]).y;
            canvas_box(figure->canvas, (Rect){area.x, top, area.width, bottom - top}, 0,
                       figure->theme->series[1], 0.22);
            any = true;
        }
    }
    return any;
}

// The cone above it is shaded. A row away from the zone's centre gives its slope.
static void draw_light_line(const BandPlot *plot) {
    const Figure *figure = plot->axes.figure;
    const Rect area = plot->axes.area;
    double speed = SPEED_OF_LIGHT;
    for (size_t row = 0; row < plot->rows; row++) {
        const double number = band_path_wave_number(plot->scenario, (size_t)plot->point[row]);
        speed = number > 0 ? plot->light_line[row] / number : speed;
    }
    cairo_move_to(figure->canvas, area.x - area.width, area.y - area.height);
    for (size_t point = 0; point < band_path_points(&plot->scenario->band_path); point++) {
        const Spot spot = axes_spot(&plot->axes, band_path_distance(plot->scenario, point),
                                    speed * band_path_wave_number(plot->scenario, point));
        cairo_line_to(figure->canvas, spot.x, spot.y);
    }
    cairo_line_to(figure->canvas, area.x + 2 * area.width, area.y - area.height);
    canvas_color(figure->canvas, figure->theme->faint, 0.22);
    cairo_fill_preserve(figure->canvas);
    figure_stroke_rule(figure, figure->theme->ink);
}

// The rows rise by point, and a band's line goes on to its row at the next one.
static void draw_modes(const BandPlot *plot) {
    const Figure *figure = plot->axes.figure;
    for (size_t row = 0; row < plot->rows; row++) {
        const Spot spot = spot_of_row(plot, row);
        for (size_t next = row + 1; next < plot->rows && plot->point[next] <= plot->point[row] + 1;
             next++) {
            if (plot->band[next] == plot->band[row] && !leaks(plot, row) && !leaks(plot, next)) {
                cairo_move_to(figure->canvas, spot.x, spot.y);
                cairo_line_to(figure->canvas, spot_of_row(plot, next).x, spot_of_row(plot, next).y);
            }
        }
        figure_set_pen(figure, figure->theme->series[0], false);
        cairo_stroke(figure->canvas);
        const double radius = 0.2 * figure->font;
        canvas_box(figure->canvas, (Rect){spot.x - radius, spot.y - radius, 2 * radius, 2 * radius},
                   radius, figure->theme->series[0], leaks(plot, row) ? 0.4 : 1);
    }
}

static bool has_open_side(const Domain *domain) {
    bool open = false;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        open |= boundary_is_open(domain->boundary[axis][SIDE_LOW]) ||
                boundary_is_open(domain->boundary[axis][SIDE_HIGH]);
    }
    return open;
}

static Axes band_axes(const Figure *figure, const Scenario *scenario) {
    const Rect area = axes_area(figure, true);
    const Band band = scenario->monitors[0].band;
    const double length = band_path_distance(scenario, band_path_points(&scenario->band_path) - 1);
    return (Axes){figure,
                  area,
                  {.span = {0, length}, .title = "Wave vector"},
                  ruler_create("Frequency", "Hz", (Interval){band.low, band.high},
                               area.height / figure->font / Y_TICK_ROOM)};
}

void plot_bands(const Figure *figure, const Result *result, const Scenario *scenario) {
    const BandPlot plot = {band_axes(figure, scenario),
                           scenario,
                           result_column(result, "point")->values,
                           result_column(result, "band")->values,
                           result_column(result, "frequency_hz")->values,
                           result_column(result, "light_line_hz")->values,
                           result_column(result, "gap_from_hz")->values,
                           result_column(result, "gap_to_hz")->values,
                           result->row_count,
                           has_open_side(&scenario->domain)};
    const Rect area = plot.axes.area;
    axes_draw_grid(&plot.axes);
    axes_draw_frame(&plot.axes, true);
    draw_corners(&plot);
    if (!figure_is_small(figure)) {
        axes_draw_y_title(&plot.axes);
    } else {
        canvas_text(figure->canvas, figure->box.x + 0.4 * figure->font, axes_heading_y(&plot.axes),
                    figure_small_text(figure, ALIGN_LEFT), plot.axes.y.title);
    }
    cairo_save(figure->canvas);
    cairo_rectangle(figure->canvas, area.x, area.y, area.width, area.height);
    cairo_clip(figure->canvas);
    Caption captions[2];
    size_t count = 0;
    if (draw_gaps(&plot)) {
        captions[count++] = (Caption){"gap", figure->theme->series[1], SWATCH_AREA};
    }
    if (plot.is_open) {
        draw_light_line(&plot);
        captions[count++] = (Caption){"light cone", figure->theme->faint, SWATCH_AREA};
    }
    draw_modes(&plot);
    cairo_restore(figure->canvas);
    figure_draw_legend(figure, area.x, area.x + area.width, axes_heading_y(&plot.axes), captions,
                       count);
}
