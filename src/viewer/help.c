#include "viewer/gui_state.h"

#include <math.h>

// A heading has no action.
static const struct {
    const char *keys, *action;
} LINES[] = {
    {"Run", NULL},
    {"Space", "pause"},
    {"N", "one step"},
    {"R", "restart"},
    {"+  −", "faster, slower"},
    {"T", "full speed"},
    {"Q, Esc", "quit"},
    {"", NULL},
    {"Move", NULL},
    {"Wheel, Z  X", "zoom at the cursor"},
    {"Drag, Shift-drag", "pan"},
    {"Right-drag, J  K", "rotate"},
    {"0, Home", "fit"},
    {"F11", "full screen"},
    {"", NULL},
    {"Measure", NULL},
    {"Click", "drop or remove a probe"},
    {"Backspace", "remove all probes"},
    {"M", "more plots; Shift enlarges"},
    {"", NULL},
    {"In 3-D", NULL},
    {"E,  B", "perspective; cut it open"},
    {"L", "three linked slices"},
    {"P", "slice across the next axis"},
    {"PgDn  PgUp,  [  ]", "move it; Shift ÷2, Ctrl ×10"},
    {"Look", NULL},
    {"F", "next field"},
    {"I", "time-averaged intensity"},
    {"D", "decibels"},
    {"C", "next colour map"},
    {"↑  ↓", "brighter, dimmer"},
    {"A", "automatic range"},
    {"O", "overlay"},
    {"", NULL},
    {"Edit", NULL},
    {"Drag", "move a source or a shape"},
    {"Tab", "next parameter"},
    {"←  →", "nudge it; Shift ÷10, Ctrl ×10"},
    {"U  Y", "undo, redo"},
    {"G", "toolbar"},
    {"", NULL},
    {"Save", NULL},
    {"Ctrl+S", "the scene, by name"},
    {"W", "the scene, as a new file"},
    {"S", "a screenshot"},
    {"V", "start or stop a video"},
};

enum { ROWS = 25 }; // of the first column
// In units.
static const double COLUMN_WIDTH = 390, KEYS_WIDTH = 135, ROW_HEIGHT = 25, PADDING = 24;

void help_draw(const Drawing *drawing, Rect area) {
    const double width = 2 * (COLUMN_WIDTH + PADDING), height = ROWS * ROW_HEIGHT + 2 * PADDING;
    const double unit =
        fmin(1.1 * drawing->unit, 0.97 * fmin(area.width / width, area.height / height));
    const Rect box = {(area.width - width * unit) / 2, (area.height - height * unit) / 2,
                      width * unit, height * unit};
    const Theme *theme = drawing->theme;
    canvas_box(drawing->canvas, area, 0, theme->paper, 0.55);
    canvas_box(drawing->canvas, box, 12 * unit, theme->panel, 1);
    for (size_t k = 0; k < COUNT_OF(LINES); k++) {
        const double x = box.x + (PADDING + (k < ROWS ? 0 : COLUMN_WIDTH) + KEYS_WIDTH) * unit;
        const double y = box.y + (PADDING + ((double)(k % ROWS) + 0.5) * ROW_HEIGHT) * unit;
        if (LINES[k].action) {
            canvas_text(drawing->canvas, x, y,
                        (TextStyle){14 * unit, theme->source, ALIGN_RIGHT, false}, LINES[k].keys);
            canvas_text(drawing->canvas, x + 16 * unit, y,
                        (TextStyle){14 * unit, theme->ink, ALIGN_LEFT, false}, LINES[k].action);
        } else {
            canvas_text(drawing->canvas, x + 16 * unit, y,
                        (TextStyle){14 * unit, theme->monitor, ALIGN_LEFT, true}, LINES[k].keys);
        }
    }
}
