// The row of buttons above the field, its hint line, and where input goes first.
#include "viewer/gui_state.h"

#include <stdio.h>

// In units.
enum { WIDEST_BUTTON = 64, NARROWEST_BUTTON = 49, BUTTON_HEIGHT = 48, GROUP_GAP = 9 };
enum { EDGE = 4, HINT_HEIGHT = 24, ICON_SIZE = 22 };

// It chooses a tool, opens a menu or acts.
typedef struct {
    const char *label, *hint;
    Icon icon;
    Menu menu;
    void (*act)(Gui *gui);
    bool starts_group;
} Button;

static void toggle_sliders(Gui *gui) {
    keys_choose_parameter(gui, sliders_are_shown(gui) ? 0 : 1);
}

static const Button BUTTONS[] = {
    {.icon = (Icon)TOOL_EXPLORE},
    {.icon = (Icon)TOOL_SELECT},
    {.icon = (Icon)TOOL_WALL, .starts_group = true},
    {.icon = (Icon)TOOL_SLIT},
    {.icon = (Icon)TOOL_BLOCK},
    {.icon = (Icon)TOOL_DISC},
    {.icon = (Icon)TOOL_POLYGON},
    {"Material", "The material of the selected shape, or of those that you draw next.", ICON_SWATCH,
     .menu = MENU_MATERIAL},
    {"Source", "Add what sends out waves.", (Icon)TOOL_POINT_SOURCE, .menu = MENU_SOURCE,
     .starts_group = true},
    {"Monitor", "Add what measures the waves, and plots them.", (Icon)TOOL_SCREEN,
     .menu = MENU_MONITOR},
    {"Delete", "Delete what is selected (Del).", ICON_DELETE, .act = tools_delete,
     .starts_group = true},
    {"Undo", "Take back the last edit (Ctrl+Z).", ICON_UNDO, .act = toolbar_undo},
    {"Redo", "Make it again (Ctrl+Y).", ICON_REDO, .act = toolbar_redo},
    {"Sliders", "Change the scenario's parameters (Tab).", ICON_SLIDERS, .act = toggle_sliders,
     .starts_group = true},
    {"Open", "Open an example, or an empty scene.", ICON_OPEN, .menu = MENU_EXAMPLES},
    {"Save", "Save the scene as a scenario file (Ctrl+S).", ICON_SAVE, .act = scene_file_save},
};

enum { BUTTON_COUNT = COUNT_OF(BUTTONS), GROUP_GAPS = 4 };

static const double LEAST_ROW = BUTTON_COUNT * NARROWEST_BUTTON + GROUP_GAPS * GROUP_GAP + 2 * EDGE;

static bool is_tool(const Button *button) {
    return !button->menu && !button->act;
}

static const char *label_of(const Button *button) {
    return is_tool(button) ? tool_facts((Tool)button->icon)->label : button->label;
}

static size_t row_count(const Toolbar *toolbar, int width) {
    return width >= floor(LEAST_ROW * toolbar->unit) ? 1 : 2;
}

// Its text stays legible in a small window, where it takes two rows.
void toolbar_arrange(Gui *gui, int width) {
    Toolbar *toolbar = &gui->toolbar;
    toolbar->unit = fmax(gui->images.unit, fmin(1, width / LEAST_ROW));
    const double rows = (double)row_count(toolbar, width);
    const double height = (rows * BUTTON_HEIGHT + 2 * EDGE + HINT_HEIGHT) * toolbar->unit;
    toolbar->height = toolbar->shown ? (int)lround(height) : 0;
}

// Within the bar.
static Rect button_box(const Gui *gui, size_t index) {
    const double unit = gui->toolbar.unit;
    const size_t rows = row_count(&gui->toolbar, gui->images.width), per_row = BUTTON_COUNT / rows;
    const size_t row = index / per_row;
    const double gap = rows == 1 ? GROUP_GAP * unit : 0;
    const double room = gui->images.width - 2 * EDGE * unit - GROUP_GAPS * gap;
    const double width = fmin(room / (double)per_row, WIDEST_BUTTON * unit);
    double x = EDGE * unit;
    for (size_t k = row * per_row + 1; k <= index; k++) {
        x += width + (BUTTONS[k].starts_group ? gap : 0);
    }
    return (Rect){x, (EDGE + (double)row * BUTTON_HEIGHT) * unit, width, BUTTON_HEIGHT * unit};
}

static const Button *button_below(const Gui *gui) {
    const Spot spot = {gui->mouse.spot.x, gui->mouse.spot.y + gui->toolbar.height};
    for (size_t k = 0; k < BUTTON_COUNT && gui->mouse.inside && gui->mouse.spot.y < 0; k++) {
        if (rect_holds(button_box(gui, k), spot)) {
            return &BUTTONS[k];
        }
    }
    return NULL;
}

static bool is_refused_in_3d(const Gui *gui, const Button *button) {
    return grid_is_3d(&gui->grid) && button->icon != (Icon)TOOL_EXPLORE &&
           button->icon <= ICON_DELETE;
}

static bool is_enabled(const Gui *gui, const Button *button) {
    switch (button->icon) {
    case ICON_DELETE:
        return tools_selection(gui).form != FORM_NONE;
    case ICON_UNDO:
        return gui->editor.done.count > 0;
    case ICON_REDO:
        return gui->editor.undone.count > 0;
    case ICON_SLIDERS:
        return gui_scenario(gui)->parameter_count > 0;
    default:
        return !is_refused_in_3d(gui, button);
    }
}

// Whether the tool in use is one from the button's menu.
static bool holds_tool(const Gui *gui, const Button *button) {
    const SectionKind kind = tool_facts(gui->toolbar.tools.tool)->kind;
    return (button->menu == MENU_SOURCE && kind == SECTION_SOURCE) ||
           (button->menu == MENU_MONITOR && kind == SECTION_MONITOR);
}

static bool is_active(const Gui *gui, const Button *button) {
    return is_tool(button) ? (Icon)gui->toolbar.tools.tool == button->icon
           : button->menu  ? gui->toolbar.menu == button->menu || holds_tool(gui, button)
                           : button->icon == ICON_SLIDERS && sliders_are_shown(gui);
}

static ExampleSummary refusal(const Button *button) {
    ExampleSummary line;
    snprintf(line.text, sizeof line.text, "%s works only in a 2-D scene, and this one is 3-D.",
             label_of(button));
    return line;
}

static void push(Gui *gui, const Button *button, Menu was_open) {
    if (is_refused_in_3d(gui, button)) {
        notice_say(&gui->notice, "%s", refusal(button).text);
    } else if (button->menu) {
        gui->toolbar.menu = was_open == button->menu ? MENU_NONE : button->menu;
        gui->toolbar.menu_x = button_box(gui, (size_t)(button - BUTTONS)).x;
    } else if (button->act) {
        button->act(gui);
    } else {
        tools_choose(gui, (Tool)button->icon);
    }
}

void toolbar_toggle(Gui *gui) {
    gui->toolbar.shown = !gui->toolbar.shown;
    gui->toolbar.menu = MENU_NONE;
    tools_choose(gui, TOOL_EXPLORE);
}

void toolbar_undo(Gui *gui) {
    notice_say(&gui->notice, editor_undo(&gui->editor) ? "Undone" : "There is nothing to undo");
}

void toolbar_redo(Gui *gui) {
    notice_say(&gui->notice, editor_redo(&gui->editor) ? "Redone" : "There is nothing to redo");
}

static bool take_press(Gui *gui, int mouse_button) {
    Toolbar *toolbar = &gui->toolbar;
    const Menu open = toolbar->menu;
    const Button *button = button_below(gui);
    const bool on_bar = gui->mouse.spot.y < 0, left = mouse_button == SDL_BUTTON_LEFT;
    if (gui->mouse.gesture != GESTURE_NONE || toolbar->tools.hold != HOLD_NONE) {
        return toolbar->tools.hold != HOLD_NONE;
    }
    if (on_bar || open) {
        if (left && !on_bar) {
            menu_click(gui);
        }
        toolbar->menu = MENU_NONE;
        if (left && button) {
            gui->help = false;
            sidebar_enlarge(gui, 0);
            push(gui, button, open);
        }
        return true;
    }
    if (left && sliders_press(gui)) {
        return true;
    }
    const bool uses_tool = left && !gui->mouse.shift_held && toolbar->tools.tool != TOOL_EXPLORE &&
                           !sidebar_covers_field(gui) &&
                           gui->mouse.spot.x < gui->navigator.camera.width &&
                           gui->mouse.spot.y < gui->navigator.camera.height;
    if (uses_tool) {
        tools_press(gui);
    }
    return uses_tool;
}

static bool take_key(Gui *gui, const SDL_Keysym *pressed) {
    const SDL_Keycode key = pressed->sym;
    if (key == SDLK_ESCAPE && gui->toolbar.menu) {
        gui->toolbar.menu = MENU_NONE;
    } else if (!(pressed->mod & KMOD_CTRL)) {
        return tools_key(gui, key);
    } else if (key == SDLK_y || (key == SDLK_z && (pressed->mod & KMOD_SHIFT))) {
        toolbar_redo(gui);
    } else if (key == SDLK_z) {
        toolbar_undo(gui);
    } else if (key == SDLK_s) {
        scene_file_save(gui);
    } else {
        return false;
    }
    return true;
}

bool toolbar_handle(Gui *gui, const SDL_Event *event) {
    const bool is_press = event->type == SDL_MOUSEBUTTONDOWN, is_key = event->type == SDL_KEYDOWN;
    if (is_press || event->type == SDL_MOUSEBUTTONUP) {
        mouse_go_to(gui, event->button.x, event->button.y);
    }
    if (event->type == SDL_MOUSEBUTTONUP && event->button.button == SDL_BUTTON_LEFT) {
        tools_release(gui);
    }
    if (gui->toolbar.dialog.kind) {
        dialog_handle(gui, event);
        return is_press || is_key;
    }
    if (gui->toolbar.opening) {
        return is_press || (is_key && event->key.keysym.sym != SDLK_q);
    }
    return is_press ? take_press(gui, event->button.button)
                    : is_key && take_key(gui, &event->key.keysym);
}

static const char *selection_hint(const Item *item) {
    return item->form == FORM_FIXED   ? "It is endless, and cannot be moved. Del deletes it."
           : item->form == FORM_WAVE  ? "Drag the round grip to turn it. Del deletes it."
           : item->form == FORM_POINT ? "Drag it to move it. Del deletes it."
           : item->turns ? "Drag it to move it, a square to resize it, the round grip to turn it. "
                           "Del deletes it."
                         : "Drag it to move it, or a square to resize it. Del deletes it.";
}

// A heading in bold, and a sentence.
typedef struct {
    const char *heading;
    ExampleSummary sentence;
} Hint;

static Hint hint_of(const char *heading, const char *sentence) {
    Hint hint = {.heading = heading};
    snprintf(hint.sentence.text, sizeof hint.sentence.text, "%s", sentence);
    return hint;
}

static Hint current_hint(const Gui *gui) {
    const Button *button = button_below(gui);
    const ToolFacts *tool = tool_facts(gui->toolbar.tools.tool);
    const Item selection = tools_selection(gui);
    if (button && is_refused_in_3d(gui, button)) {
        return (Hint){"", refusal(button)};
    }
    if (button) {
        return hint_of(label_of(button),
                       is_tool(button) ? tool_facts((Tool)button->icon)->hint : button->hint);
    }
    if (gui->toolbar.menu) {
        return (Hint){"", menu_hint(gui)};
    }
    return selection.form ? hint_of(selection.section->name, selection_hint(&selection))
                          : hint_of(tool->label, tool->hint);
}

static void draw_hint(const Gui *gui, cairo_t *canvas, const Theme *theme) {
    const double unit = gui->toolbar.unit, y = gui->toolbar.height - 0.55 * HINT_HEIGHT * unit;
    const Hint hint = current_hint(gui);
    const TextStyle bold = {12.5 * unit, theme_accent(theme), ALIGN_LEFT, true};
    double x = 14 * unit;
    canvas_text(canvas, x, y, bold, hint.heading);
    x += *hint.heading ? canvas_text_width(canvas, bold, hint.heading) + 9 * unit : 0;
    draw_text_within(canvas, (Spot){x, y}, gui->images.width - x - EDGE * unit,
                     (TextStyle){12.5 * unit, theme->ink, ALIGN_LEFT, false}, hint.sentence.text);
}

static void draw_menu_mark(cairo_t *canvas, Spot spot, double unit, Color color) {
    cairo_move_to(canvas, spot.x - 3 * unit, spot.y - 1.5 * unit);
    cairo_rel_line_to(canvas, 6 * unit, 0);
    cairo_rel_line_to(canvas, -3 * unit, 4 * unit);
    canvas_color(canvas, color, 1);
    cairo_fill(canvas);
}

static void draw_button(const Gui *gui, cairo_t *canvas, const Theme *theme, const Button *button) {
    const double unit = gui->toolbar.unit;
    const Rect box = button_box(gui, (size_t)(button - BUTTONS));
    const Rect face = {box.x + unit, box.y + unit, box.width - 2 * unit, box.height - 2 * unit};
    const Spot middle = {round(box.x + box.width / 2), round(box.y + 17 * unit)};
    const bool enabled = is_enabled(gui, button), active = is_active(gui, button);
    const MaterialChoice material = tools_material(gui);
    const Color color = button->icon == ICON_SWATCH    ? material.color
                        : button->menu == MENU_SOURCE  ? theme->source
                        : button->menu == MENU_MONITOR ? theme->monitor
                                                       : theme->ink;
    if (active || (enabled && button == button_below(gui))) {
        canvas_box(canvas, face, 7 * unit, active ? theme_accent(theme) : theme->ink,
                   active ? 0.26 : 0.09);
    }
    icon_draw(canvas, holds_tool(gui, button) ? (Icon)gui->toolbar.tools.tool : button->icon,
              middle, ICON_SIZE * unit, color);
    if (button->menu) {
        draw_menu_mark(canvas, (Spot){middle.x + 18 * unit, middle.y}, unit, theme->faint);
    }
    canvas_text(canvas, middle.x, box.y + 38 * unit,
                (TextStyle){11 * unit, active ? theme->ink : theme->faint, ALIGN_CENTER, false},
                label_of(button));
    if (!enabled) {
        canvas_box(canvas, box, 0, theme->panel, 0.68);
    }
    if (button->starts_group && row_count(&gui->toolbar, gui->images.width) == 1) {
        const Rect rule = {round(box.x - GROUP_GAP * unit / 2), box.y + 8 * unit, 1, 32 * unit};
        canvas_box(canvas, rule, 0, theme->rule, 1);
    }
}

Status toolbar_draw(Gui *gui, const Theme *theme, Report *report) {
    Image *image = &gui->toolbar.image;
    if (!gui->toolbar.shown) {
        return STATUS_OK;
    }
    if (image->width != gui->images.width || image->height != gui->toolbar.height) {
        image_free(image);
        TRY(image_create(gui->images.width, gui->toolbar.height, image, report));
    }
    cairo_t *canvas = canvas_open(image);
    canvas_box(canvas, (Rect){0, 0, image->width, image->height}, 0, theme->panel, 1);
    canvas_box(canvas, (Rect){0, image->height - 1, image->width, 1}, 0, theme->rule, 1);
    for (size_t k = 0; k < BUTTON_COUNT; k++) {
        draw_button(gui, canvas, theme, &BUTTONS[k]);
    }
    draw_hint(gui, canvas, theme);
    return canvas_close(canvas, report);
}

void toolbar_free(Toolbar *toolbar) {
    image_free(&toolbar->image);
    scene_assign(&toolbar->tools.base, NULL);
    scene_assign(&toolbar->opening, NULL);
}
