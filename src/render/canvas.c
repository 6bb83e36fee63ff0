#include "render/canvas.h"

#include "core/constants.h"
#include "render/font.h"

const Theme dark_theme = {
    .paper = 0x14171D,
    .panel = 0x1F242D,
    .ink = 0xE8EAEE,
    .faint = 0x9AA3B2,
    .rule = 0x3A4250,
    .source = 0xFFE066,
    .monitor = 0x6FE3A5,
    .alarm = 0xFF8A80,
    .series = {0x5AB4FF, 0xFFA14F, 0x6FE3A5, 0xF58AD0, 0xFFE066, 0xB9A2FF},
};

const Theme light_theme = {
    .paper = 0xFFFFFF,
    .panel = 0xF2F4F7,
    .ink = 0x1B1F27,
    .faint = 0x5C6675,
    .rule = 0xD3D8E0,
    .source = 0xB26A00,
    .monitor = 0x007A4D,
    .alarm = 0xC62828,
    .series = {0x0072B2, 0xD55E00, 0x009E73, 0xB8508F, 0xB88A00, 0x6A4FC4},
};

cairo_t *canvas_open(Image *image) {
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data((unsigned char *)image->pixels, CAIRO_FORMAT_RGB24,
                                            image->width, image->height, 4 * image->width);
    cairo_t *canvas = cairo_create(surface);
    cairo_surface_destroy(surface);
    return canvas;
}

Status canvas_close(cairo_t *canvas, Report *report) {
    const cairo_status_t status = cairo_status(canvas);
    cairo_surface_flush(cairo_get_target(canvas));
    cairo_destroy(canvas);
    if (status != CAIRO_STATUS_SUCCESS) {
        return report_failure(report, "cannot draw a picture: %s", cairo_status_to_string(status));
    }
    return STATUS_OK;
}

void canvas_color(cairo_t *canvas, Color color, double opacity) {
    cairo_set_source_rgba(canvas, (color >> 16 & 255) / 255.0, (color >> 8 & 255) / 255.0,
                          (color & 255) / 255.0, opacity);
}

void canvas_box(cairo_t *canvas, Rect box, double radius, Color color, double opacity) {
    const double left = box.x + radius, right = box.x + box.width - radius;
    const double top = box.y + radius, bottom = box.y + box.height - radius;
    cairo_new_path(canvas);
    cairo_arc(canvas, right, bottom, radius, 0, PI / 2);
    cairo_arc(canvas, left, bottom, radius, PI / 2, PI);
    cairo_arc(canvas, left, top, radius, PI, 3 * PI / 2);
    cairo_arc(canvas, right, top, radius, 3 * PI / 2, 2 * PI);
    canvas_color(canvas, color, opacity);
    cairo_fill(canvas);
}

static void select_font(cairo_t *canvas, TextStyle style) {
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_set_font_options(canvas, options);
    cairo_font_options_destroy(options);
    cairo_set_font_face(canvas, font_face(style.bold));
    cairo_set_font_size(canvas, style.size);
}

// A font error spoils a context for good, so the text is measured on a spare one.
double canvas_text_width(cairo_t *canvas, TextStyle style, const char *text) {
    cairo_t *spare = cairo_create(cairo_get_target(canvas));
    cairo_matrix_t matrix;
    cairo_get_matrix(canvas, &matrix);
    cairo_set_matrix(spare, &matrix);
    select_font(spare, style);
    cairo_text_extents_t extents;
    cairo_text_extents(spare, text, &extents);
    const bool usable = cairo_status(spare) == CAIRO_STATUS_SUCCESS;
    cairo_destroy(spare);
    return usable ? extents.x_advance : 0;
}

void canvas_text(cairo_t *canvas, double x, double y, TextStyle style, const char *text) {
    const double half_digit = 0.365 * style.size;
    const double width = canvas_text_width(canvas, style, text);
    if (width > 0) {
        select_font(canvas, style);
        canvas_color(canvas, style.color, 1);
        cairo_move_to(canvas, x - width * style.align / 2, y + half_digit);
        cairo_show_text(canvas, text);
        cairo_new_path(canvas);
    }
}

double canvas_label(cairo_t *canvas, double x, double y, TextStyle style, Color background,
                    const char *text) {
    const double width = canvas_text_width(canvas, style, text), pad = 0.4 * style.size;
    const Rect box = {x - width * style.align / 2 - pad, y - 2 * pad, width + 2 * pad, 4 * pad};
    canvas_box(canvas, box, pad, background, 0.8);
    canvas_text(canvas, x, y, style, text);
    return width;
}
