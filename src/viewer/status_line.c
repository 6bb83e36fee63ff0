// The line below the field: how the run stands, and what lies under the cursor.
#include "viewer/lab_state.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "geometry/geometry.h"
#include "render/quantity.h"
#include "viewer/pace.h"

typedef struct {
    char text[256];
} Line;

static ShortText state_text(const Lab *lab) {
    const Progress *progress = &lab->news.progress;
    ShortText state;
    if (!lab->news.settled && lab->mouse.gesture != GESTURE_MOVE) {
        return (ShortText){"Building"};
    }
    if (lab->wishes.paused) {
        return (ShortText){"Paused"};
    }
    if (progress->stopped) {
        return progress->resting ? (ShortText){"Done; R replays"} : (ShortText){"Results final"};
    }
    snprintf(state.text, sizeof state.text, "Running %.0f%%", floor(100 * progress->progress));
    return state;
}

static Line run_text(const Lab *lab) {
    const Progress *progress = &lab->news.progress;
    const int speed = lab->wishes.speed;
    ShortText setting = {"full speed"};
    if (speed != FULL_SPEED) {
        snprintf(setting.text, sizeof setting.text, "%s%d", speed < 0 ? "÷" : "×", 1 << abs(speed));
    }
    Line line;
    snprintf(line.text, sizeof line.text, "%s  ·  step %" PRId64 "  ·  %.*f steps/s (%s, %s)",
             format_quantity(progress->time, "s", 4).text, progress->step,
             progress->steps_per_second > 0 && progress->steps_per_second < 10,
             progress->steps_per_second, setting.text, progress->on_gpu ? "GPU" : "CPU");
    return line;
}

// A component is read at the very point; other fields, and one not yet read, from the pixel there.
static double pointed_value(const Lab *lab) {
    const Shot *shot = lab->news.shot;
    const double *read = lab->news.progress.pointer, *pointer = lab->wishes.pointer;
    if (shot->field < VIEW_DZ && same_point(read, pointer)) {
        const Slot slot = field_slot(shot->field, shot->grid.polarization);
        return lab->news.progress.pointer_fields[slot];
    }
    const Spot spot = camera_project(&shot->camera, pointer);
    const bool seen =
        spot.x >= 0 && spot.x < shot->camera.width && spot.y >= 0 && spot.y < shot->camera.height;
    return seen ? shot->values.items[(size_t)spot.y * shot->camera.width + (size_t)spot.x] : NAN;
}

static Line pointer_text(const Lab *lab) {
    const Scenario *scenario = lab_scenario(lab);
    const double *point = lab->wishes.pointer, value = pointed_value(lab);
    const ViewField field = lab->news.shot->field;
    // Enough digits to tell pixels apart.
    const double farthest =
        fmax(fmax(fabs(point[AXIS_X]), fabs(point[AXIS_Y])), fabs(point[AXIS_Z]));
    const int digits = (int)fmax(ceil(log10(farthest / lab->navigator.camera.pixel)), 3);
    size_t shape;
    const bool known = shape_at_point(scenario, &lab->grid, point, &shape);
    const Material *material = &scenario->materials[shape_material(scenario, shape)];
    Line line;
    size_t length = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(&lab->grid); axis++) {
        length += (size_t)snprintf(line.text + length, sizeof line.text - length, "%s%c = %s",
                                   axis == AXIS_X ? "" : ", ", "xyz"[axis],
                                   format_quantity(point[axis], "m", digits).text);
    }
    snprintf(line.text + length, sizeof line.text - length, "  ·  %.40s  ·  %s = %s",
             known ? material->section.name : "?", field_quantity(field).symbol,
             isnan(value) ? "…" : field_value_text(field, value, 4).text);
    return line;
}

void status_line_draw(const Lab *lab, const Stage *stage, Rect box) {
    cairo_t *canvas = stage->canvas;
    const Theme *theme = stage->theme;
    const double unit = stage->unit, y = box.y + box.height / 2, gap = 14 * unit;
    const TextStyle plain = {13 * unit, theme->faint, ALIGN_LEFT, false};
    const TextStyle strong = {13 * unit, lab->recorder ? theme->alarm : theme->ink, ALIGN_LEFT,
                              true};
    const TextStyle right = {13 * unit, theme->ink, ALIGN_RIGHT, false};
    const ShortText state = lab->recorder ? (ShortText){"● Recording"} : state_text(lab);
    const Line run = run_text(lab);
    const Line hint = lab->wishes.pointing ? pointer_text(lab) : (Line){"H lists the keys"};
    const double run_x = 2 * gap + fmax(canvas_text_width(canvas, strong, state.text), 100 * unit);
    const double hint_x = box.width - 2 * gap - canvas_text_width(canvas, right, hint.text);
    const bool roomy = run_x + canvas_text_width(canvas, plain, run.text) <= hint_x;

    canvas_box(canvas, box, 0, theme->panel, 1);
    if (!lab->wishes.pointing || run_x <= hint_x) {
        canvas_text(canvas, gap, y, strong, state.text);
    }
    if (!lab->wishes.pointing || roomy) {
        canvas_text(canvas, run_x, y, plain, run.text);
    }
    if (lab->wishes.pointing || roomy) {
        canvas_text(canvas, box.width - gap, y, right, hint.text);
    }
}
