// What floats over the field: the notice.
#include "viewer/gui_state.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_NOTICE_ROWS = 10, ROW_BYTES = 256 };
// In units.
static const double FONT = 14, ROW_HEIGHT = 22, PADDING = 12;

// Copies as many words as fit into `row`, and returns the rest of the text. A word that is too long
// is cut between two characters.
static const char *wrap(cairo_t *canvas, TextStyle style, double width, const char *text,
                        char row[ROW_BYTES]) {
    size_t length = SDL_min(strcspn(text, "\n"), ROW_BYTES - 1);
    for (;;) {
        while (length > 0 && (text[length] & 0xC0) == 0x80) {
            length--;
        }
        snprintf(row, ROW_BYTES, "%.*s", (int)length, text);
        if (length <= 4 || canvas_text_width(canvas, style, row) <= width) {
            return text + length + strspn(text + length, " \n");
        }
        const char *space = strrchr(row, ' ');
        length = space && space > row ? (size_t)(space - row) : length * 9 / 10;
    }
}

static void draw_notice(const Notice *notice, const Drawing *drawing, Rect area) {
    const Theme *theme = drawing->theme;
    const Color colors[] = {[SEVERITY_NOTE] = theme->ink,
                            [SEVERITY_WARNING] = theme->source,
                            [SEVERITY_ERROR] = theme->alarm};
    const double unit = drawing->unit, row_height = ROW_HEIGHT * unit, padding = PADDING * unit;
    const TextStyle style = {FONT * unit, colors[notice->severity], ALIGN_LEFT, false};
    char rows[MOST_NOTICE_ROWS][ROW_BYTES];
    size_t count = 0;
    double width = 0;
    for (const char *text = notice->text; *text && count < MOST_NOTICE_ROWS; count++) {
        text = wrap(drawing->canvas, style, area.width - 6 * padding, text, rows[count]);
        width = fmax(width, canvas_text_width(drawing->canvas, style, rows[count]));
    }
    const double height = (double)count * row_height + padding;
    const Rect box = {(area.width - width) / 2 - padding, area.height - height - 44 * unit,
                      width + 2 * padding, height};
    canvas_box(drawing->canvas, box, 8 * unit, theme->panel, 0.96);
    for (size_t k = 0; k < count; k++) {
        canvas_text(drawing->canvas, box.x + padding,
                    box.y + padding / 2 + ((double)k + 0.5) * row_height, style, rows[k]);
    }
}

void panels_draw(const Gui *gui, const Drawing *drawing, Rect area) {
    if (notice_is_shown(&gui->notice)) {
        draw_notice(&gui->notice, drawing, area);
    }
}
