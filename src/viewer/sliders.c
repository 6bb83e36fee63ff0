// The panel of the scenario's parameters, each with a slider.
#include "viewer/gui_state.h"

#include <stdio.h>

#include "core/constants.h"
#include "render/layout.h"

// In units.
static const double WIDTH = 250, ROW_HEIGHT = 42, FOOT_HEIGHT = 20, PADDING = 12;
static const double FEWEST_STEPS = 50;

// It shows the page with the chosen parameter.
typedef struct {
    Rect box;
    size_t first, count;
} SliderPanel;

typedef struct {
    double low, high, step;
} SliderRange;

bool sliders_are_shown(const Gui *gui) {
    return gui->parameter > 0 && gui->parameter <= gui_scenario(gui)->parameter_count;
}

static SliderPanel panel_of(const Gui *gui) {
    const Camera *camera = &gui->navigator.camera;
    const double unit = gui->images.unit, frame = FOOT_HEIGHT + 1.5 * PADDING;
    const size_t most = (size_t)fmax((camera->height / unit - frame - 2 * PADDING) / ROW_HEIGHT, 1);
    const size_t first = (gui->parameter - 1) / most * most;
    const size_t count = SDL_min(gui_scenario(gui)->parameter_count - first, most);
    return (SliderPanel){{fmax(camera->width - (WIDTH + MARGIN_RIGHT) * unit, 0), PADDING * unit,
                          WIDTH * unit, ((double)count * ROW_HEIGHT + frame) * unit},
                         first,
                         count};
}

static Rect row_box(const Gui *gui, const SliderPanel *panel, size_t parameter) {
    const double unit = gui->images.unit, row = (double)(parameter - panel->first);
    return (Rect){panel->box.x + PADDING * unit,
                  panel->box.y + (PADDING / 2 + row * ROW_HEIGHT) * unit,
                  panel->box.width - 2 * PADDING * unit, ROW_HEIGHT * unit};
}

// From half to twice the value in the file. An angle has 90° to either side, and 0 has ten steps.
static SliderRange range_of(const Gui *gui, const Parameter *parameter) {
    const Scenario *file = gui->editor.on_disk->scenario;
    for (size_t k = 0; k < file->parameter_count; k++) {
        if (strcmp(file->parameters[k].name, parameter->name) == 0) {
            parameter = &file->parameters[k];
        }
    }
    const double value = parameter->value, step = parameter_step(parameter, &gui->grid);
    if (strcmp(parameter->unit, "rad") == 0) {
        return (SliderRange){value - PI / 2, value + PI / 2, PI / 180};
    }
    if (value == 0) {
        return (SliderRange){-10 * step, 10 * step, step / 5};
    }
    return (SliderRange){fmin(value / 2, 2 * value), fmax(value / 2, 2 * value),
                         1.5 * fabs(value) / step < FEWEST_STEPS ? step / 5 : step};
}

void sliders_follow(Gui *gui) {
    if (!sliders_are_shown(gui)) {
        return;
    }
    const SliderPanel panel = panel_of(gui);
    const Rect row = row_box(gui, &panel, gui->parameter - 1);
    const Parameter *parameter = &gui_scenario(gui)->parameters[gui->parameter - 1];
    const SliderRange range = range_of(gui, parameter);
    const double share = SDL_clamp((gui->mouse.spot.x - row.x) / row.width, 0, 1);
    const double value = snapped_to(range.low + share * (range.high - range.low), range.step) + 0.0;
    Report report = {0};
    // A number that may not be a fraction is a count.
    if (editor_set_parameter(&gui->editor, parameter, value, &report) != STATUS_OK &&
        !*parameter->unit && parameter->value == round(parameter->value)) {
        report_free(&report);
        editor_set_parameter(&gui->editor, parameter, round(value), &report);
    }
    gui_show_report(gui, &report);
}

bool sliders_hold_mouse(const Gui *gui) {
    return sliders_are_shown(gui) && rect_holds(panel_of(gui).box, gui->mouse.spot);
}

// The upper half of a row only chooses its parameter, and the foot turns the page.
bool sliders_press(Gui *gui) {
    if (!sliders_hold_mouse(gui)) {
        return false;
    }
    const SliderPanel panel = panel_of(gui);
    const Rect first = row_box(gui, &panel, panel.first);
    const double row = fmax((gui->mouse.spot.y - first.y) / first.height, 0);
    const size_t chosen = panel.first + SDL_min((size_t)row, panel.count);
    keys_choose_parameter(gui, chosen % gui_scenario(gui)->parameter_count + 1);
    if (row < (double)panel.count && row - floor(row) > 0.45) {
        gui->toolbar.tools.hold = HOLD_SLIDER;
        gui->toolbar.tools.spot = gui->mouse.spot;
        editor_remember(&gui->editor);
        sliders_follow(gui);
    }
    return true;
}

static void draw_slider(const Gui *gui, const Drawing *drawing, Rect row, size_t index) {
    const Parameter *parameter = &drawing->scenario->parameters[index];
    const Theme *theme = drawing->theme;
    const SliderRange range = range_of(gui, parameter);
    const double unit = drawing->unit, y = row.y + 12 * unit, track = row.y + 30 * unit;
    const double share = SDL_clamp((parameter->value - range.low) / (range.high - range.low), 0, 1);
    const double knob = row.x + share * row.width;
    const bool chosen = index + 1 == gui->parameter;
    const TextStyle name = {13 * unit, chosen ? theme->source : theme->ink, ALIGN_LEFT, chosen};
    const TextStyle number = {13 * unit, name.color, ALIGN_RIGHT, chosen};
    const ShortText value = parameter_text(parameter, parameter->value);
    draw_text_within(drawing->canvas, (Spot){row.x, y},
                     row.width - canvas_text_width(drawing->canvas, number, value.text) - 6 * unit,
                     name, parameter->name);
    canvas_text(drawing->canvas, row.x + row.width, y, number, value.text);
    canvas_box(drawing->canvas, (Rect){row.x, track - 2 * unit, row.width, 4 * unit}, 2 * unit,
               theme->rule, 1);
    canvas_box(drawing->canvas, (Rect){row.x, track - 2 * unit, knob - row.x, 4 * unit}, 2 * unit,
               theme_accent(theme), 1);
    canvas_box(drawing->canvas, (Rect){knob - 6 * unit, track - 6 * unit, 12 * unit, 12 * unit},
               6 * unit, name.color, 1);
}

void sliders_draw(const Gui *gui, const Drawing *drawing) {
    if (!sliders_are_shown(gui)) {
        return;
    }
    const SliderPanel panel = panel_of(gui);
    const Scenario *scenario = drawing->scenario;
    draw_card(drawing, panel.box);
    for (size_t k = panel.first; k < panel.first + panel.count; k++) {
        draw_slider(gui, drawing, row_box(gui, &panel, k), k);
    }
    const Rect foot = row_box(gui, &panel, panel.first + panel.count);
    char hint[96];
    snprintf(hint, sizeof hint, "← → by %s  ·  Tab: %s",
             parameter_text(&scenario->parameters[gui->parameter - 1], gui->parameter_step).text,
             panel.count < scenario->parameter_count ? "more" : "next");
    canvas_text(drawing->canvas, foot.x, foot.y + 0.7 * FOOT_HEIGHT * drawing->unit,
                (TextStyle){12 * drawing->unit, drawing->theme->faint, ALIGN_LEFT, false}, hint);
}
