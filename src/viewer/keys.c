#include "viewer/gui_state.h"

#include <math.h>

#include "core/constants.h"
#include "render/palette.h"
#include "render/quantity.h"
#include "viewer/keyboard.h"
#include "viewer/pace.h"

static const double ZOOM_STEP = 1.5, TURN_STEP = PI / 12, RANGE_STEP = 1.4142135623730951;

// Shift makes the cycles run backwards.
static size_t cycled(const Gui *gui, size_t index, size_t count) {
    return (index + (gui->modifiers & KMOD_SHIFT ? count - 1 : 1)) % count;
}

static void set_speed(Gui *gui, int speed) {
    gui->controls.speed = speed;
    if (speed == FULL_SPEED) {
        notice_say(&gui->notice, "Full speed");
    } else {
        notice_say(&gui->notice, "Speed %s %d", speed < 0 ? "÷" : "×", 1 << abs(speed));
    }
}

static void change_speed(Gui *gui, int sign) {
    const int speed = gui->controls.speed == FULL_SPEED && sign < 0 ? gui->usual_speed
                                                                    : gui->controls.speed + sign;
    set_speed(gui, SDL_clamp(speed, SLOWEST_SPEED, FULL_SPEED));
    gui->usual_speed = SDL_min(gui->controls.speed, FASTEST_SPEED);
}

static void show_field(Gui *gui, ViewField field) {
    const View *own = &gui_scenario(gui)->view;
    gui->controls.view.field = field;
    gui->controls.view.range = field == own->field ? own->range : 0;
    gui->images.plots_stale = true;
    notice_say(&gui->notice, "Field: %s", view_field_name(field));
}

static void next_field(Gui *gui) {
    const Polarization polarization = gui->grid.polarization;
    ViewField field = gui->controls.view.field;
    do {
        field = (ViewField)cycled(gui, field, VIEW_FIELD_COUNT);
    } while (field_in_polarization(field, polarization) != field);
    show_field(gui, field);
}

static void toggle_intensity(Gui *gui) {
    const ViewField own = gui_scenario(gui)->view.field;
    const ViewField other =
        field_in_polarization(own == VIEW_INTENSITY ? VIEW_EZ : own, gui->grid.polarization);
    show_field(gui, gui->controls.view.field == VIEW_INTENSITY ? other : VIEW_INTENSITY);
}

static void next_colormap(Gui *gui) {
    View *view = &gui->controls.view;
    const Colormap shown = palette_colormap(view);
    do {
        view->colormap = (Colormap)cycled(gui, view->colormap, COLORMAP_COUNT);
    } while (palette_colormap(view) == shown);
    gui->images.plots_stale = true;
    notice_say(&gui->notice, "Colours: %s", colormap_name(view->colormap));
}

static void change_range(Gui *gui, int sign) {
    View *view = &gui->controls.view;
    view->range = gui_range(gui) * pow(RANGE_STEP, sign);
    notice_say(&gui->notice, "Range: %s", field_value_text(view->field, view->range, 3).text);
}

static void reset_range(Gui *gui) {
    gui->controls.view.range = 0;
    gui->controls.range_resets++;
    gui->auto_range.peak = gui->updates.picture->range;
    gui->auto_range.whole_peak = gui->navigator.zoomed ? 0 : gui->auto_range.peak;
    notice_say(&gui->notice, "Range: auto");
}

static void zoom(Gui *gui, int sign) {
    const Camera *camera = &gui->navigator.camera;
    const Spot middle = {camera->width / 2.0, camera->height / 2.0};
    navigator_zoom(&gui->navigator, &gui->controls.view, &gui->grid,
                   gui->controls.pointing ? gui->mouse.spot : middle, pow(ZOOM_STEP, sign));
}

// The slice stays where it is during a drag, whose places lie in it.
static bool slice_can_change(Gui *gui) {
    const bool is_3d = grid_is_3d(&gui->grid);
    if (!is_3d) {
        notice_say(&gui->notice, "Only a 3-D scenario has slices");
    }
    return is_3d && gui->mouse.gesture == GESTURE_NONE;
}

static void show_slice(Gui *gui, Slice slice) {
    View *view = &gui->controls.view;
    view->slice_normal = slice.normal;
    view->slice_position = slice.position;
    navigator_update(&gui->navigator, view, &gui->grid);
    notice_say(&gui->notice, "Slice: %s", slice_text(gui->navigator.camera.slice).text);
}

static void turn_slice(Gui *gui) {
    const Slice old = slice_of_view(&gui->controls.view, &gui->grid);
    if (slice_can_change(gui)) {
        const Axis normal = (Axis)cycled(gui, old.normal, AXES_3D);
        gui->controls.view.slice_places[old.normal] = old.position;
        show_slice(gui, (Slice){normal, gui->controls.view.slice_places[normal]});
    }
}

static void move_slice(Gui *gui, int sign) {
    const Grid *grid = &gui->grid;
    Slice slice = slice_of_view(&gui->controls.view, grid);
    const double cells =
        (gui->modifiers & KMOD_SHIFT ? 0.5 : 1) * (gui->modifiers & KMOD_CTRL ? 10 : 1);
    const double line = grid_line(grid, slice.normal, slice.position) + sign * cells;
    const double moved = grid_line_position(grid, slice.normal, line);
    const double held = fmin(fmax(moved, grid->from[slice.normal]), grid->to[slice.normal]);
    slice.position = fabs(held) < GRID_TOLERANCE * grid_smallest_cell(grid) ? 0 : held;
    if (slice_can_change(gui)) {
        show_slice(gui, slice);
    }
}

static void next_plots(Gui *gui) {
    if (sidebar_plot_count(gui) == 0) {
        notice_say(&gui->notice, "There is nothing to plot; click on the field to drop a probe");
    } else if (gui->modifiers & KMOD_SHIFT) {
        sidebar_enlarge(gui, (gui->enlarged_plot + 1) % (sidebar_plot_count(gui) + 1));
    } else if (gui->hide_plots || ++gui->plot_page >= sidebar_page_count(gui)) {
        gui->hide_plots = !gui->hide_plots;
        gui->plot_page = gui->enlarged_plot = 0;
    }
    gui->images.plots_stale = true;
}

void keys_choose_parameter(Gui *gui, size_t parameter) {
    const Scenario *scenario = gui_scenario(gui);
    gui->parameter = parameter;
    if (scenario->parameter_count == 0) {
        notice_say(&gui->notice, "This scenario has no [params]");
    } else if (parameter > 0) {
        gui->parameter_step = parameter_step(&scenario->parameters[parameter - 1], &gui->grid);
    }
}

static void nudge(Gui *gui, int sign) {
    const Scenario *scenario = gui_scenario(gui);
    if (gui->parameter == 0 || gui->parameter > scenario->parameter_count) {
        keys_choose_parameter(gui, scenario->parameter_count > 0);
        return;
    }
    const Parameter *parameter = &scenario->parameters[gui->parameter - 1];
    const double step = gui->parameter_step * (gui->modifiers & KMOD_SHIFT ? 0.1 : 1) *
                        (gui->modifiers & KMOD_CTRL ? 10 : 1);
    const double value = parameter->value + sign * step;
    Report report = {0};
    editor_remember(&gui->editor);
    const Status status = editor_set_parameter(&gui->editor, parameter,
                                               fabs(value) < 1e-6 * step ? 0 : value, &report);
    // A whole number that may not be a fraction is a count.
    if (status != STATUS_OK && step < 1 && !*parameter->unit &&
        parameter->value == round(parameter->value)) {
        report_free(&report);
        gui->parameter_step = 1;
        editor_set_parameter(&gui->editor, parameter, parameter->value + sign, &report);
    }
    gui_show_report(gui, &report);
}

static void dismiss_or_quit(Gui *gui) {
    if (gui->help) {
        gui->help = false;
    } else if (gui->notice.severity != SEVERITY_NOTE && notice_is_shown(&gui->notice)) {
        gui->notice = (Notice){0};
    } else if (sidebar_covers_field(gui)) {
        sidebar_enlarge(gui, 0);
    } else if (gui->parameter > 0) {
        gui->parameter = 0;
    } else {
        scene_file_close(gui);
    }
}

static void toggle_pause(Gui *gui) {
    gui->controls.paused = !gui->controls.paused;
}

static void take_steps(Gui *gui, int count) {
    gui->controls.paused = true;
    gui->controls.single_steps += count;
}

static void restart(Gui *gui) {
    gui->controls.restarts++;
}

static void toggle_full_speed(Gui *gui) {
    set_speed(gui, gui->controls.speed == FULL_SPEED ? gui->usual_speed : FULL_SPEED);
}

static void turn(Gui *gui, int sign) {
    gui->controls.view.rotate += sign * TURN_STEP;
}

static void fit(Gui *gui) {
    gui->navigator.zoomed = false;
    gui->controls.view.rotate = gui_scenario(gui)->view.rotate;
}

static void toggle_full_screen(Gui *gui) {
    screen_toggle_full(&gui->screen);
}

static void toggle_decibels(Gui *gui) {
    gui->controls.view.scale = gui->controls.view.scale == SCALE_DB ? SCALE_LINEAR : SCALE_DB;
}

static void toggle_overlay(Gui *gui) {
    gui->controls.view.overlay = !gui->controls.view.overlay;
}

static void toggle_help(Gui *gui) {
    gui->help = !gui->help;
}

static void remove_probes(Gui *gui) {
    gui->controls.probes.count = 0;
    gui->images.plots_stale = true;
}

static void next_parameter(Gui *gui) {
    keys_choose_parameter(gui, cycled(gui, gui->parameter, gui_scenario(gui)->parameter_count + 1));
}

static void ask_for_screenshot(Gui *gui) {
    gui->wants_screenshot = true;
}

static void toggle_recording(Gui *gui) {
    gui->wants_recording = !gui->wants_recording;
}

// A key acts once, or adjusts something by `amount`, again and again while it is held.
typedef struct {
    SDL_Keycode key;
    int amount;
    void (*adjust)(Gui *gui, int amount);
    void (*act)(Gui *gui);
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
    {SDLK_e, .act = volume_toggle_perspective},
    {SDLK_l, .act = volume_toggle_three_slices},
    {SDLK_b, .act = volume_next_cutaway},
    {SDLK_SPACE, .act = toggle_pause},
    {SDLK_r, .act = restart},
    {SDLK_t, .act = toggle_full_speed},
    {SDLK_q, .act = scene_file_close},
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
    {SDLK_u, .act = toolbar_undo},
    {SDLK_y, .act = toolbar_redo},
    {SDLK_g, .act = toolbar_toggle},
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

void keys_press(Gui *gui, const SDL_KeyboardEvent *event, SDL_Keycode typed) {
    gui->modifiers = event->keysym.mod;
    const Binding *binding = binding_for(&event->keysym, typed);
    if (binding && binding->adjust) {
        binding->adjust(gui, binding->amount);
    } else if (binding && !event->repeat) {
        binding->act(gui);
    }
}
