#include "viewer/lab_state.h"

#include <math.h>

#include "core/constants.h"
#include "render/palette.h"
#include "render/quantity.h"
#include "viewer/keyboard.h"
#include "viewer/pace.h"

static const double ZOOM_STEP = 1.5, TURN_STEP = PI / 12, RANGE_STEP = 1.4142135623730951;

// Shift makes the cycles run backwards.
static size_t cycled(const Lab *lab, size_t index, size_t count) {
    return (index + (lab->modifiers & KMOD_SHIFT ? count - 1 : 1)) % count;
}

static void set_speed(Lab *lab, int speed) {
    lab->wishes.speed = speed;
    if (speed == FULL_SPEED) {
        notice_say(&lab->notice, "Full speed");
    } else {
        notice_say(&lab->notice, "Speed %s %d", speed < 0 ? "÷" : "×", 1 << abs(speed));
    }
}

static void change_speed(Lab *lab, int sign) {
    const int speed =
        lab->wishes.speed == FULL_SPEED && sign < 0 ? lab->usual_speed : lab->wishes.speed + sign;
    set_speed(lab, SDL_clamp(speed, SLOWEST_SPEED, FULL_SPEED));
    lab->usual_speed = SDL_min(lab->wishes.speed, FASTEST_SPEED);
}

static void show_field(Lab *lab, ViewField field) {
    const View *own = &lab_scenario(lab)->view;
    lab->wishes.view.field = field;
    lab->wishes.view.range = field == own->field ? own->range : 0;
    lab->easel.plots_stale = true;
    notice_say(&lab->notice, "Field: %s", view_field_name(field));
}

static void next_field(Lab *lab) {
    const Polarization polarization = lab->grid.polarization;
    ViewField field = lab->wishes.view.field;
    do {
        field = (ViewField)cycled(lab, field, VIEW_FIELD_COUNT);
    } while (field_in_polarization(field, polarization) != field);
    show_field(lab, field);
}

static void toggle_intensity(Lab *lab) {
    const ViewField own = lab_scenario(lab)->view.field;
    const ViewField other =
        field_in_polarization(own == VIEW_INTENSITY ? VIEW_EZ : own, lab->grid.polarization);
    show_field(lab, lab->wishes.view.field == VIEW_INTENSITY ? other : VIEW_INTENSITY);
}

static void next_colormap(Lab *lab) {
    View *view = &lab->wishes.view;
    const Colormap shown = palette_colormap(view);
    do {
        view->colormap = (Colormap)cycled(lab, view->colormap, COLORMAP_COUNT);
    } while (palette_colormap(view) == shown);
    lab->easel.plots_stale = true;
    notice_say(&lab->notice, "Colours: %s", colormap_name(view->colormap));
}

static void change_range(Lab *lab, int sign) {
    View *view = &lab->wishes.view;
    view->range = lab_range(lab) * pow(RANGE_STEP, sign);
    notice_say(&lab->notice, "Range: %s", field_value_text(view->field, view->range, 3).text);
}

static void reset_range(Lab *lab) {
    lab->wishes.view.range = 0;
    lab->exposure.peak = lab->news.shot->range;
    lab->exposure.whole_peak = lab->navigator.roaming ? 0 : lab->exposure.peak;
    notice_say(&lab->notice, "Range: auto");
}

static void zoom(Lab *lab, int sign) {
    const Camera *camera = &lab->navigator.camera;
    const Spot middle = {camera->width / 2.0, camera->height / 2.0};
    navigator_zoom(&lab->navigator, &lab->wishes.view, &lab->grid,
                   lab->wishes.pointing ? lab->mouse.spot : middle, pow(ZOOM_STEP, sign));
}

// The slice stays where it is during a drag, whose places lie in it.
static bool slice_can_change(Lab *lab) {
    const bool volume = grid_is_3d(&lab->grid);
    if (!volume) {
        notice_say(&lab->notice, "Only a 3-D scenario has slices");
    }
    return volume && lab->mouse.gesture == GESTURE_NONE;
}

static void show_slice(Lab *lab, Slice slice) {
    View *view = &lab->wishes.view;
    view->slice_normal = slice.normal;
    view->slice_position = slice.position;
    navigator_update(&lab->navigator, view, &lab->grid);
    notice_say(&lab->notice, "Slice: %s", slice_text(lab->navigator.camera.slice).text);
}

static void turn_slice(Lab *lab) {
    const Slice old = slice_of_view(&lab->wishes.view, &lab->grid);
    if (slice_can_change(lab)) {
        const Axis normal = (Axis)cycled(lab, old.normal, AXES_3D);
        lab->slice_places[old.normal] = old.position;
        show_slice(lab, (Slice){normal, lab->slice_places[normal]});
    }
}

static void move_slice(Lab *lab, int sign) {
    const Grid *grid = &lab->grid;
    Slice slice = slice_of_view(&lab->wishes.view, grid);
    const double cells =
        (lab->modifiers & KMOD_SHIFT ? 0.5 : 1) * (lab->modifiers & KMOD_CTRL ? 10 : 1);
    const double line = grid_line(grid, slice.normal, slice.position) + sign * cells;
    const double moved = grid_line_position(grid, slice.normal, line);
    const double held = fmin(fmax(moved, grid->from[slice.normal]), grid->to[slice.normal]);
    slice.position = fabs(held) < GRID_TOLERANCE * grid_smallest_cell(grid) ? 0 : held;
    if (slice_can_change(lab)) {
        show_slice(lab, slice);
    }
}

static void next_plots(Lab *lab) {
    if (sidebar_plot_count(lab) == 0) {
        notice_say(&lab->notice, "There is nothing to plot; click on the field to drop a probe");
    } else if (lab->hide_plots || ++lab->plot_page >= sidebar_page_count(lab)) {
        lab->hide_plots = !lab->hide_plots;
        lab->plot_page = 0;
    }
    lab->easel.plots_stale = true;
}

static void choose_parameter(Lab *lab, size_t parameter) {
    const Scenario *scenario = lab_scenario(lab);
    lab->parameter = parameter;
    if (scenario->parameter_count == 0) {
        notice_say(&lab->notice, "This scenario has no [params]");
    } else if (parameter > 0) {
        lab->parameter_step = parameter_step(&scenario->parameters[parameter - 1], &lab->grid);
    }
}

static void nudge(Lab *lab, int sign) {
    const Scenario *scenario = lab_scenario(lab);
    if (lab->parameter == 0 || lab->parameter > scenario->parameter_count) {
        choose_parameter(lab, scenario->parameter_count > 0);
        return;
    }
    const Parameter *parameter = &scenario->parameters[lab->parameter - 1];
    const double step = lab->parameter_step * (lab->modifiers & KMOD_SHIFT ? 0.1 : 1) *
                        (lab->modifiers & KMOD_CTRL ? 10 : 1);
    const double value = parameter->value + sign * step;
    Report report = {0};
    editor_remember(&lab->editor);
    const Status status = editor_set_parameter(&lab->editor, parameter,
                                               fabs(value) < 1e-6 * step ? 0 : value, &report);
    // A whole number that may not be a fraction is a count.
    if (status != STATUS_OK && step < 1 && !*parameter->unit &&
        parameter->value == round(parameter->value)) {
        report_free(&report);
        lab->parameter_step = 1;
        editor_set_parameter(&lab->editor, parameter, parameter->value + sign, &report);
    }
    lab_tell(lab, &report);
}

static void dismiss_or_quit(Lab *lab) {
    if (lab->help) {
        lab->help = false;
    } else if (lab->notice.severity != SEVERITY_NOTE && notice_is_shown(&lab->notice)) {
        lab->notice = (Notice){0};
    } else if (lab->parameter > 0) {
        lab->parameter = 0;
    } else {
        lab->wishes.closed = true;
    }
}

static void quit(Lab *lab) {
    lab->wishes.closed = true;
}

static void toggle_pause(Lab *lab) {
    lab->wishes.paused = !lab->wishes.paused;
}

static void take_steps(Lab *lab, int count) {
    lab->wishes.paused = true;
    lab->wishes.single_steps += count;
}

static void restart(Lab *lab) {
    lab->wishes.restarts++;
}

static void toggle_full_speed(Lab *lab) {
    set_speed(lab, lab->wishes.speed == FULL_SPEED ? lab->usual_speed : FULL_SPEED);
}

static void turn(Lab *lab, int sign) {
    lab->wishes.view.rotate += sign * TURN_STEP;
}

static void fit(Lab *lab) {
    lab->navigator.roaming = false;
    lab->wishes.view.rotate = lab_scenario(lab)->view.rotate;
}

static void toggle_full_screen(Lab *lab) {
    screen_toggle_full(&lab->screen);
}

static void toggle_decibels(Lab *lab) {
    lab->wishes.view.scale = lab->wishes.view.scale == SCALE_DB ? SCALE_LINEAR : SCALE_DB;
}

static void toggle_overlay(Lab *lab) {
    lab->wishes.view.overlay = !lab->wishes.view.overlay;
}

static void toggle_help(Lab *lab) {
    lab->help = !lab->help;
}

static void remove_probes(Lab *lab) {
    lab->wishes.probes.count = 0;
    lab->easel.plots_stale = true;
}

static void next_parameter(Lab *lab) {
    choose_parameter(lab, cycled(lab, lab->parameter, lab_scenario(lab)->parameter_count + 1));
}

static void undo(Lab *lab) {
    notice_say(&lab->notice, editor_undo(&lab->editor) ? "Undone" : "There is nothing to undo");
}

static void ask_for_screenshot(Lab *lab) {
    lab->wants_screenshot = true;
}

static void toggle_recording(Lab *lab) {
    lab->wants_recording = !lab->wants_recording;
}

// A key acts once, or adjusts something by `amount`, again and again while it is held.
typedef struct {
    SDL_Keycode key;
    int amount;
    void (*adjust)(Lab *lab, int amount);
    void (*act)(Lab *lab);
} Binding;

static const Binding BINDINGS[] = {
    {SDLK_n, 1, .adjust = take_steps},
    {SDLK_PERIOD, 1, .adjust = take_steps},
    {SDLK_PLUS, 1, .adjust = change_speed},
    {SDLK_EQUALS, 1, .adjust = change_speed},
    {SDLK_KP_PLUS, 1, .adjust = change_speed},
    {SDLK_MINUS, -1, .adjust = change_speed},
    {SDLK_KP_MINUS, -1, .adjust = change_speed},
    {SDLK_z, 1, .adjust = zoom},
    {SDLK_x, -1, .adjust = zoom},
    {SDLK_j, 1, .adjust = turn},
    {SDLK_k, -1, .adjust = turn},
    {SDLK_UP, -1, .adjust = change_range},
    {SDLK_DOWN, 1, .adjust = change_range},
    {SDLK_LEFT, -1, .adjust = nudge},
    {SDLK_RIGHT, 1, .adjust = nudge},
    {SDLK_PAGEUP, 1, .adjust = move_slice},
    {SDLK_RIGHTBRACKET, 1, .adjust = move_slice},
    {SDLK_PAGEDOWN, -1, .adjust = move_slice},
    {SDLK_LEFTBRACKET, -1, .adjust = move_slice},
    {SDLK_p, .act = turn_slice},
    {SDLK_SPACE, .act = toggle_pause},
    {SDLK_r, .act = restart},
    {SDLK_t, .act = toggle_full_speed},
    {SDLK_q, .act = quit},
    {SDLK_ESCAPE, .act = dismiss_or_quit},
    {SDLK_0, .act = fit},
    {SDLK_HOME, .act = fit},
    {SDLK_F11, .act = toggle_full_screen},
    {SDLK_BACKSPACE, .act = remove_probes},
    {SDLK_m, .act = next_plots},
    {SDLK_f, .act = next_field},
    {SDLK_i, .act = toggle_intensity},
    {SDLK_d, .act = toggle_decibels},
    {SDLK_c, .act = next_colormap},
    {SDLK_a, .act = reset_range},
    {SDLK_o, .act = toggle_overlay},
    {SDLK_TAB, .act = next_parameter},
    {SDLK_u, .act = undo},
    {SDLK_w, .act = capture_save_scene},
    {SDLK_s, .act = ask_for_screenshot},
    {SDLK_v, .act = toggle_recording},
    {SDLK_h, .act = toggle_help},
    {SDLK_F1, .act = toggle_help},
};

static const Binding *binding_of(SDL_Keycode key) {
    for (size_t k = 0; k < COUNT_OF(BINDINGS); k++) {
        if (BINDINGS[k].key == key) {
            return &BINDINGS[k];
        }
    }
    return NULL;
}

static const Binding *binding_by_place(const SDL_Keysym *pressed) {
    for (size_t k = 0; k < COUNT_OF(BINDINGS); k++) {
        if (keyboard_stands_in(pressed, BINDINGS[k].key)) {
            return &BINDINGS[k];
        }
    }
    return NULL;
}

// By the character typed, or else by the key's own, or else by its place.
static const Binding *binding_for(const SDL_Keysym *pressed, SDL_Keycode typed) {
    const Binding *by_character = typed != pressed->sym ? binding_of(typed) : NULL;
    // Alt-Tab and the like belong to the desktop, but the right Alt key may be AltGr.
    if (pressed->mod & (KMOD_GUI | (by_character ? KMOD_LALT : KMOD_ALT))) {
        return NULL;
    }
    const Binding *by_key = by_character ? by_character : binding_of(pressed->sym);
    return by_key ? by_key : binding_by_place(pressed);
}

void keys_press(Lab *lab, const SDL_KeyboardEvent *event, SDL_Keycode typed) {
    lab->modifiers = event->keysym.mod;
    const Binding *binding = binding_for(&event->keysym, typed);
    if (binding && binding->adjust) {
        binding->adjust(lab, binding->amount);
    } else if (binding && !event->repeat) {
        binding->act(lab);
    }
}
