#include "plot/colors.h"

#include "render/range.h"

// In units of the font's size.
static const double BAR_WIDTH = 0.7;

Levels levels_of(const float *values, size_t count, bool near_fields) {
    const double most = range_estimate(VIEW_EZ, near_fields, values, count);
    double peak = 0;
    for (size_t k = 0; k < count; k++) {
        peak = fmax(peak, fabsf(values[k]));
    }
    return (Levels){peak == 0 ? 1 : peak < 1.5 * most ? peak : most, peak};
}

void paint_image(cairo_t *canvas, Image *image, Rect area) {
    cairo_t *source = canvas_open(image);
    cairo_set_source_surface(canvas, cairo_get_target(source), area.x, area.y);
    cairo_paint(canvas);
    canvas_color(canvas, 0, 1); // lets go of the pixels
    cairo_destroy(source);
}

void draw_color_bar(const Axes *axes, const Palette *palette, const Ruler *ruler, double peak) {
    const Figure *figure = axes->figure;
    const double font = figure->font;
    const Rect bar = {round(axes->area.x + axes->area.width + 0.8 * font), axes->area.y,
                      round(BAR_WIDTH * font), axes->area.height};
    for (int row = 0; row < bar.height; row++) {
        const double share = 1 - (row + 0.5) / bar.height;
        canvas_box(figure->canvas, (Rect){bar.x, bar.y + row, bar.width, 1}, 0,
                   palette->colors[lround(share * (PALETTE_LEVELS - 1))], 1);
    }
    if (peak > ruler->span.high) { // a pointed end says that values go on
        cairo_move_to(figure->canvas, bar.x, bar.y);
        cairo_rel_line_to(figure->canvas, bar.width / 2, -bar.width);
        cairo_rel_line_to(figure->canvas, bar.width / 2, bar.width);
        cairo_close_path(figure->canvas);
        canvas_color(figure->canvas, palette->colors[PALETTE_LEVELS - 1], 1);
        cairo_fill_preserve(figure->canvas);
    }
    cairo_rectangle(figure->canvas, bar.x + 0.5, bar.y + 0.5, bar.width, bar.height);
    figure_stroke_rule(figure, figure->theme->faint);
    for (int index = 0; index < ruler->count; index++) {
        const double y = bar.y + bar.height * (1 - ruler_share(ruler, ruler_tick(ruler, index)));
        canvas_box(figure->canvas, (Rect){bar.x + bar.width, floor(y), 0.25 * font, 1}, 0,
                   figure->theme->faint, 1);
        canvas_text(figure->canvas, bar.x + bar.width + 0.45 * font, y,
                    figure_small_text(figure, ALIGN_LEFT), ruler_tick_text(ruler, index).text);
    }
}
