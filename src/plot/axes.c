#include "plot/axes.h"

#include "core/constants.h"

// In units of the font's size.
static const double TICK_LENGTH = 0.3, NUMBERS_WIDTH = 3.4;

Rect axes_area(const Figure *figure, bool has_x_labels) {
    const Rect box = figure->box;
    const double font = figure->font;
    const double left = (figure_is_small(figure) ? NUMBERS_WIDTH : NUMBERS_WIDTH + 2) * font;
    const double right = 1.4 * font, top = 1.7 * font, bottom = (has_x_labels ? 3 : 0.4) * font;
    return (Rect){round(box.x + left), round(box.y + top), fmax(round(box.width - left - right), 1),
                  fmax(round(box.height - top - bottom), 1)};
}

static double pulled_in(double share) {
    return fmin(fmax(share, -100), 100);
}

Spot axes_spot(const Axes *axes, double x, double y) {
    const Rect area = axes->area;
    return (Spot){area.x + area.width * pulled_in(ruler_share(&axes->x, x)),
                  area.y + area.height * (1 - pulled_in(ruler_share(&axes->y, y)))};
}

double axes_heading_y(const Axes *axes) {
    return axes->area.y - 0.9 * axes->figure->font;
}

// On the middle of a pixel, where a thin line is sharp.
static Spot tick_spot(const Axes *axes, int index) {
    const Spot spot = axes_spot(axes, ruler_tick(&axes->x, index), ruler_tick(&axes->y, index));
    return (Spot){floor(spot.x) + 0.5, floor(spot.y) + 0.5};
}

// A line for each tick, from the area's bottom or left side, `up` or `across` long.
static void trace_ticks(const Axes *axes, double up, double across) {
    cairo_t *canvas = axes->figure->canvas;
    for (int index = 0; index < axes->x.count; index++) {
        cairo_move_to(canvas, tick_spot(axes, index).x, axes->area.y + axes->area.height);
        cairo_rel_line_to(canvas, 0, -up);
    }
    for (int index = 0; index < axes->y.count; index++) {
        cairo_move_to(canvas, axes->area.x, tick_spot(axes, index).y);
        cairo_rel_line_to(canvas, across, 0);
    }
}

void axes_draw_grid(const Axes *axes) {
    trace_ticks(axes, axes->area.height, axes->area.width);
    figure_stroke_rule(axes->figure, axes->figure->theme->rule);
}

void axes_draw_frame(const Axes *axes, bool has_x_labels) {
    const Figure *figure = axes->figure;
    const Rect area = axes->area;
    const double font = figure->font, bottom = area.y + area.height;
    cairo_rectangle(figure->canvas, area.x + 0.5, area.y + 0.5, area.width, area.height);
    trace_ticks(axes, -TICK_LENGTH * font, -TICK_LENGTH * font);
    figure_stroke_rule(figure, figure->theme->faint);
    for (int index = 0; index < axes->y.count; index++) {
        canvas_text(figure->canvas, area.x - 0.5 * font, tick_spot(axes, index).y,
                    figure_small_text(figure, ALIGN_RIGHT), ruler_tick_text(&axes->y, index).text);
    }
    if (!has_x_labels) {
        return;
    }
    for (int index = 0; index < axes->x.count; index++) {
        canvas_text(figure->canvas, tick_spot(axes, index).x, bottom + 0.95 * font,
                    figure_small_text(figure, ALIGN_CENTER), ruler_tick_text(&axes->x, index).text);
    }
    canvas_text(figure->canvas, area.x + area.width / 2, bottom + 2.25 * font,
                figure_text(figure, ALIGN_CENTER), axes->x.title);
}

void axes_draw_y_title(const Axes *axes) {
    const Figure *figure = axes->figure;
    double numbers = 0;
    for (int index = 0; index < axes->y.count; index++) {
        numbers =
            fmax(numbers, canvas_text_width(figure->canvas, figure_small_text(figure, ALIGN_RIGHT),
                                            ruler_tick_text(&axes->y, index).text));
    }
    cairo_save(figure->canvas);
    cairo_translate(figure->canvas,
                    axes->area.x - fmax(numbers, 2.4 * figure->font) - 1.4 * figure->font,
                    axes->area.y + axes->area.height / 2);
    cairo_rotate(figure->canvas, -PI / 2);
    canvas_text(figure->canvas, 0, 0, figure_text(figure, ALIGN_CENTER), axes->y.title);
    cairo_restore(figure->canvas);
}

Spot axes_place(const void *axes, double x, double y) {
    return axes_spot(axes, x, y);
}
