// The line below the field: how the run stands, and what lies under the cursor.
#include "viewer/gui_state.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "geometry/geometry.h"
#include "render/quantity.h"
#include "viewer/pace.h"

typedef struct {
    char text[256];
} StatusText;

static ShortText state_text(const Gui *gui) {
    const LiveStatus *progress = &gui->updates.progress;
    ShortText state;
    if (!gui->updates.settled && !gui_is_dragging(gui)) {
        return (ShortText){"Building"};
    }
    if (gui_scenario(gui)->source_count == 0) {
        return (ShortText){"No source yet"};
    }
    if (gui->controls.paused) {
        return (ShortText){"Paused"};
    }
    if (progress->stopped) {
        return progress->decayed ? (ShortText){"Done; R replays"} : (ShortText){"Results final"};
    }
    snprintf(state.text, sizeof state.text, "Running %.0f%%", floor(100 * progress->progress));
    return state;
}

static StatusText run_text(const Gui *gui) {
    const LiveStatus *progress = &gui->updates.progress;
    const int speed = gui->controls.speed;
    ShortText setting = {"full speed"};
    if (speed != FULL_SPEED) {
        snprintf(setting.text, sizeof setting.text, "%s%d", speed < 0 ? "÷" : "×", 1 << abs(speed));
    }
    StatusText line;
    snprintf(line.text, sizeof line.text, "%s  ·  step %" PRId64 "  ·  %.*f steps/s (%s, %s)",
             format_quantity(progress->time, "s", 4).text, progress->step,
             progress->steps_per_second > 0 && progress->steps_per_second < 10,
             progress->steps_per_second, setting.text, progress->on_gpu ? "GPU" : "CPU");
    return line;
}

// A component is read at the very point; other fields, and one not yet read, from the pixel there.
static double pointed_value(const Gui *gui) {
    const FieldPicture *picture = gui->updates.picture;
    const double *read = gui->updates.progress.pointer, *pointer = gui->controls.pointer;
    if (picture->field < VIEW_DZ && same_point(read, pointer)) {
        const Slot slot = field_slot(picture->field, picture->grid.polarization);
        return gui->updates.progress.pointer_fields[slot];
    }
    const bool in_three = picture->camera.projection == PROJECTION_THREE_SLICES;
    const Spot spot = in_three ? gui->mouse.spot : camera_project(&picture->camera, pointer);
    const bool seen = picture->camera.projection != PROJECTION_PERSPECTIVE && spot.x >= 0 &&
                      spot.x < picture->camera.width && spot.y >= 0 &&
                      spot.y < picture->camera.height;
    return seen ? picture->values.items[(size_t)spot.y * picture->camera.width + (size_t)spot.x]
                : NAN;
}

static StatusText pointer_text(const Gui *gui) {
    const Scenario *scenario = gui_scenario(gui);
    const double *point = gui->controls.pointer, value = pointed_value(gui);
    const ViewField field = gui->updates.picture->field;
    // Enough digits to tell pixels apart.
    const double farthest =
        fmax(fmax(fabs(point[AXIS_X]), fabs(point[AXIS_Y])), fabs(point[AXIS_Z]));
    const int digits = (int)fmax(ceil(log10(farthest / gui->navigator.camera.pixel)), 3);
    size_t shape;
    const bool known = shape_at_point(scenario, &gui->grid, point, &shape);
    const Material *material = &scenario->materials[shape_material(scenario, shape)];
    StatusText line;
    size_t length = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(&gui->grid); axis++) {
        length += (size_t)snprintf(line.text + length, sizeof line.text - length, "%s%c = %s",
                                   axis == AXIS_X ? "" : ", ", "xyz"[axis],
                                   format_quantity(point[axis], "m", digits).text);
    }
    snprintf(line.text + length, sizeof line.text - length, "  ·  %.40s  ·  %s = %s",
             known ? material_name(material) : "?", field_quantity(field).symbol,
             isnan(value) ? "…" : field_value_text(field, value, 4).text);
    return line;
}

void status_line_draw(const Gui *gui, const Drawing *drawing, Rect box) {
    cairo_t *canvas = drawing->canvas;
    const Theme *theme = drawing->theme;
    const double unit = drawing->unit, y = box.y + box.height / 2, gap = 14 * unit;
    const TextStyle plain = {13 * unit, theme->faint, ALIGN_LEFT, false};
    const TextStyle strong = {13 * unit, gui->recorder ? theme->alarm : theme->ink, ALIGN_LEFT,
                              true};
    const TextStyle right = {13 * unit, theme->ink, ALIGN_RIGHT, false};
    const ShortText state = gui->recorder ? (ShortText){"● Recording"} : state_text(gui);
    const StatusText run = run_text(gui);
    const StatusText hint =
        gui->controls.pointing ? pointer_text(gui) : (StatusText){"H lists the keys"};
    const double run_x = 2 * gap + fmax(canvas_text_width(canvas, strong, state.text), 100 * unit);
    const double hint_x = box.width - 2 * gap - canvas_text_width(canvas, right, hint.text);
    const bool roomy = run_x + canvas_text_width(canvas, plain, run.text) <= hint_x;

    canvas_box(canvas, box, 0, theme->panel, 1);
    if (!gui->controls.pointing || run_x <= hint_x) {
        canvas_text(canvas, gap, y, strong, state.text);
    }
    if (!gui->controls.pointing || roomy) {
        canvas_text(canvas, run_x, y, plain, run.text);
    }
    if (gui->controls.pointing || roomy) {
        canvas_text(canvas, box.width - gap, y, right, hint.text);
    }
}
