#include "plot/figure.h"

#include <math.h>

// In units of the font's size.
static const double SMALL_WIDTH = 45, SWATCH_WIDTH = 1.3, SWATCH_GAP = 0.4, CAPTION_GAP = 1;
// Of the font: a crowded legend shrinks no further.
static const double LEAST_LEGEND_SCALE = 0.72;

bool figure_is_small(const Figure *figure) {
    return figure->box.width < SMALL_WIDTH * figure->font;
}

Figure figure_part(const Figure *figure, Rect shares) {
    const Rect box = figure->box;
    Figure part = *figure;
    part.box = (Rect){box.x + shares.x * box.width, box.y + shares.y * box.height,
                      shares.width * box.width, shares.height * box.height};
    return part;
}

TextStyle figure_text(const Figure *figure, Align align) {
    return (TextStyle){figure->font, figure->theme->ink, align, false};
}

TextStyle figure_small_text(const Figure *figure, Align align) {
    return (TextStyle){0.88 * figure->font, figure->theme->ink, align, false};
}

void figure_stroke_rule(const Figure *figure, Color color) {
    canvas_color(figure->canvas, color, 1);
    cairo_set_line_width(figure->canvas, 1);
    cairo_set_dash(figure->canvas, NULL, 0, 0);
    cairo_stroke(figure->canvas);
}

void figure_set_pen(const Figure *figure, Color color, bool dashed) {
    const double dash = 0.35 * figure->font;
    canvas_color(figure->canvas, color, 1);
    cairo_set_line_width(figure->canvas, 0.13 * figure->font);
    cairo_set_line_join(figure->canvas, CAIRO_LINE_JOIN_BEVEL);
    cairo_set_dash(figure->canvas, &dash, dashed, 0);
}

void figure_draw_caption(const Figure *figure, double x, double y, const Caption *caption) {
    const double font = figure->font, width = SWATCH_WIDTH * font;
    if (caption->swatch == SWATCH_AREA) {
        canvas_box(figure->canvas, (Rect){x, y - 0.4 * font, width, 0.8 * font}, 0, caption->color,
                   0.22);
    } else if (caption->swatch == SWATCH_DOT) {
        const double size = 0.45 * font;
        canvas_box(figure->canvas, (Rect){x + width - size, y - size / 2, size, size}, size / 2,
                   caption->color, 1);
    } else {
        figure_set_pen(figure, caption->color, caption->swatch == SWATCH_DASHES);
        cairo_move_to(figure->canvas, x, y);
        cairo_line_to(figure->canvas, x + width, y);
        cairo_stroke(figure->canvas);
    }
    canvas_text(figure->canvas, x + width + SWATCH_GAP * font, y,
                figure_small_text(figure, ALIGN_LEFT), caption->text);
}

static double caption_width(const Figure *figure, const Caption *caption) {
    return (SWATCH_WIDTH + SWATCH_GAP + CAPTION_GAP) * figure->font +
           canvas_text_width(figure->canvas, figure_small_text(figure, ALIGN_LEFT), caption->text);
}

static void draw_captions(const Figure *figure, double left, double right, double y,
                          const Caption *captions, size_t count) {
    double x = right + CAPTION_GAP * figure->font;
    size_t shown = 0;
    while (shown < count && x - caption_width(figure, &captions[shown]) >= left) {
        x -= caption_width(figure, &captions[shown++]);
    }
    for (size_t k = 0; k < shown; k++) {
        figure_draw_caption(figure, x, y, &captions[k]);
        x += caption_width(figure, &captions[k]);
    }
}

void figure_draw_legend(const Figure *figure, double left, double right, double y,
                        const Caption *captions, size_t count) {
    double width = 0;
    for (size_t k = 0; k < count; k++) {
        width += caption_width(figure, &captions[k]);
    }
    Figure fitted = *figure;
    if (width > right - left + CAPTION_GAP * figure->font) {
        fitted.font *= fmax((right - left) / width, LEAST_LEGEND_SCALE);
    }
    draw_captions(&fitted, left, right, y, captions, count);
}
