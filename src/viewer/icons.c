// What the toolbar and its panels are drawn with. An icon is a path in a square of 24.
#include "viewer/toolbar.h"

#include <stdio.h>

#include "core/constants.h"

// M, L, C and Z are those of SVG. A is an arc: x, y, radius, and two angles in degrees. F fills
// the path so far with a tint and strokes it, and S fills it solidly.
static const char *const PATHS[] = {
    [TOOL_EXPLORE] = "A10 10 7.5 0 360 M15.5 15.5 L22 22 M5.5 10 C7.5 4 9 7 10 10 C11 13 12.5 16 "
                     "14.5 10",
    [TOOL_SELECT] = "M6 2 L19 14 L13 14.5 L16 21 L13.5 22 L10.5 15.5 L6 19.5 Z F",
    [TOOL_WALL] = "M10.5 2 L13.5 2 L13.5 22 L10.5 22 Z S",
    [TOOL_SLIT] =
        "M7 2 L9 2 L9 9 L7 9 Z M7 15 L9 15 L9 22 L7 22 Z S A9 12 5 -45 45 A9 12 10 -45 45",
    [TOOL_BLOCK] = "M3 5 L21 5 L21 19 L3 19 Z F",
    [TOOL_DISC] = "A12 12 9 0 360 F",
    [TOOL_POLYGON] = "M10 3 L21 8 L19 20 L7 21 L3 11 Z F",
    [TOOL_FLAT_WAVE] = "M3 2 L4 2 L4 22 L3 22 Z S M10 2 L10 22 M15.5 2 L15.5 22 M21 2 L21 22",
    [TOOL_PLANE_WAVE] = "M3 3 L3 21 M8 3 L8 21 M13 3 L13 21 M16 12 L23 12 M20 9 L23 12 L20 15",
    [TOOL_BEAM] =
        "M2 4 C8 9 16 9 22 4 M2 20 C8 15 16 15 22 20 M6 12 L18 12 M15.5 10 L18 12 L15.5 14",
    [TOOL_POINT_SOURCE] = "A12 12 1.4 0 360 S A12 12 5.6 0 360 A12 12 10 -40 40 A12 12 10 140 220",
    [TOOL_LINE_SOURCE] = "M11.5 2 L12.5 2 L12.5 22 L11.5 22 Z S M7 6 L7 18 M17 6 L17 18 M3 9 L3 15 "
                         "M21 9 L21 15",
    [TOOL_SCREEN] = "M2 21 L22 21 M2 17 C4 17 3.5 11 5.5 11 C7.5 11 6.5 17 8.5 17 C10.5 17 10 3 12 "
                    "3 C14 3 13.5 17 15.5 17 C17.5 17 16.5 11 18.5 11 C20.5 11 20 17 22 17",
    [TOOL_PROBE] = "M12 4 L12 20 M4 12 L20 12",
    [TOOL_FLUX] = "M11 2 L11 22 M3 12 L21 12 M17 8 L21 12 L17 16",
    [TOOL_MAP] = "M3 4 L21 4 L21 20 L3 20 Z F M9 4 L9 20 M15 4 L15 20 M3 12 L21 12",
    [ICON_SWATCH] = "A12 12 8.5 0 360 S",
    [ICON_DELETE] = "M6 7 L7 21 L17 21 L18 7 F M3.5 6.5 L20.5 6.5 M9 6 L9.5 3 L14.5 3 L15 6 M10 11 "
                    "L10 17 M14 11 L14 17",
    [ICON_UNDO] = "M9 4 L4 9 L9 14 M4 9 L14 9 C22 9 22 20 14 20 L9 20",
    [ICON_REDO] = "M15 4 L20 9 L15 14 M20 9 L10 9 C2 9 2 20 10 20 L15 20",
    [ICON_SLIDERS] = "A8 5 1.8 0 360 A16 12 1.8 0 360 A10 19 1.8 0 360 S M3 5 L21 5 M3 12 L21 12 "
                     "M3 19 L21 19",
    [ICON_OPEN] = "M2 20 L6 10 L23 10 L19 20 Z F M2 20 L2 4 L8 4 L10 6.5 L19 6.5 L19 10",
    [ICON_SAVE] =
        "M3 3 L17 3 L21 7 L21 21 L3 21 Z F M7 3 L7 8 L15 8 L15 3 M7 21 L7 13 L17 13 L17 21",
};

static void follow(cairo_t *canvas, char command, const double n[], Color color) {
    if (command == 'M') {
        cairo_move_to(canvas, n[0], n[1]);
    } else if (command == 'L') {
        cairo_line_to(canvas, n[0], n[1]);
    } else if (command == 'C') {
        cairo_curve_to(canvas, n[0], n[1], n[2], n[3], n[4], n[5]);
    } else if (command == 'A') {
        cairo_new_sub_path(canvas);
        cairo_arc(canvas, n[0], n[1], n[2], n[3] * PI / 180, n[4] * PI / 180);
    } else if (command == 'Z') {
        cairo_close_path(canvas);
    } else {
        canvas_color(canvas, color, command == 'F' ? 0.22 : 1);
        cairo_fill_preserve(canvas);
        canvas_color(canvas, color, 1);
        cairo_stroke(canvas);
    }
}

void icon_draw(cairo_t *canvas, Icon icon, Spot middle, double size, Color color) {
    cairo_save(canvas);
    cairo_new_path(canvas);
    cairo_translate(canvas, middle.x - size / 2, middle.y - size / 2);
    cairo_scale(canvas, size / 24, size / 24);
    cairo_set_line_width(canvas, 1.7);
    cairo_set_line_cap(canvas, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_ROUND);
    for (const char *path = PATHS[icon]; *path; path += strspn(path, " ")) {
        const char command = *path++;
        double numbers[6];
        for (size_t k = 0; k < COUNT_OF(numbers); k++) {
            char *end;
            numbers[k] = strtod(path, &end);
            path = end;
        }
        follow(canvas, command, numbers, color);
    }
    if (icon == ICON_SWATCH) {
        cairo_arc(canvas, 12, 12, 9.3, 0, 2 * PI);
    }
    canvas_color(canvas, icon == ICON_SWATCH ? dark_theme.faint : color, 1);
    cairo_stroke(canvas);
    cairo_restore(canvas);
}

void draw_text_within(cairo_t *canvas, Spot spot, double width, TextStyle style, const char *text) {
    char shown[256];
    const double whole = canvas_text_width(canvas, style, text);
    if (whole > width) {
        size_t length = (size_t)fmax((double)strlen(text) * (width - 2 * style.size) / whole, 0);
        length = SDL_min(length, sizeof shown - sizeof "…");
        while (length > 0 && (text[length] & 0xC0) == 0x80) {
            length--;
        }
        snprintf(shown, sizeof shown, "%.*s…", (int)length, text);
    }
    canvas_text(canvas, spot.x, spot.y, style, whole > width ? shown : text);
}

void draw_card(const Drawing *drawing, Rect box) {
    const Rect rim = {box.x - 1, box.y - 1, box.width + 2, box.height + 2};
    canvas_box(drawing->canvas, rim, 8 * drawing->unit + 1, drawing->theme->rule, 1);
    canvas_box(drawing->canvas, box, 8 * drawing->unit, drawing->theme->panel, 1);
}
