// The questions about saving. While one is open it takes all keys and clicks.
#include "viewer/gui_state.h"

#include <stdio.h>

// In units.
static const double WIDTH = 480, HEIGHT = 166, PADDING = 22;
static const double BUTTON_WIDTH = 136, BUTTON_HEIGHT = 32, BUTTON_GAP = 10;

typedef struct {
    const char *label;
    SDL_Keycode key;
    void (*act)(Gui *gui);
} Answer;

enum { MOST_ANSWERS = 3 };

static void cancel(Gui *gui) {
    dialog_show(gui, DIALOG_NONE);
}

static void ask_for_name(Gui *gui) {
    dialog_show(gui, DIALOG_NAME);
}

// From the right. Enter never loses anything.
static const struct {
    const char *title;
    Answer answers[MOST_ANSWERS];
} DIALOGS[] = {
    [DIALOG_NAME] = {"Save the scene as",
                     {{"Save", SDLK_RETURN, scene_file_accept_name},
                      {"Cancel", SDLK_ESCAPE, cancel}}},
    [DIALOG_REPLACE] = {"Replace the file that has this name?",
                        {{"Another name", SDLK_RETURN, ask_for_name},
                         {"Cancel", SDLK_ESCAPE, cancel},
                         {"Replace (R)", SDLK_r, scene_file_write}}},
    [DIALOG_UNSAVED] = {"Save your edits first?",
                        {{"Save…", SDLK_RETURN, ask_for_name},
                         {"Cancel", SDLK_ESCAPE, cancel},
                         {"Discard (D)", SDLK_d, scene_file_discard}}},
};

void dialog_show(Gui *gui, DialogKind kind) {
    gui->toolbar.dialog.kind = kind;
    gui->toolbar.dialog.name_selected = true;
    gui->toolbar.menu = MENU_NONE;
    gui->help = false;
    (kind == DIALOG_NAME ? SDL_StartTextInput : SDL_StopTextInput)();
}

static double unit_of(const Gui *gui) {
    return fmin(gui->toolbar.unit,
                0.96 * fmin(gui->images.width / WIDTH, gui->images.height / HEIGHT));
}

static Rect card_box(const Gui *gui) {
    const double width = WIDTH * unit_of(gui), height = HEIGHT * unit_of(gui);
    return (Rect){(gui->images.width - width) / 2, (gui->images.height - height) / 3, width,
                  height};
}

static Rect answer_box(const Gui *gui, size_t index) {
    const Rect card = card_box(gui);
    const double unit = unit_of(gui);
    const double x = WIDTH - PADDING - BUTTON_WIDTH - (double)index * (BUTTON_WIDTH + BUTTON_GAP);
    return (Rect){card.x + x * unit, card.y + (HEIGHT - PADDING - BUTTON_HEIGHT) * unit,
                  BUTTON_WIDTH * unit, BUTTON_HEIGHT * unit};
}

// NULL erases one character.
static void type(Dialog *dialog, const char *text) {
    size_t length = dialog->name_selected ? 0 : strlen(dialog->name);
    while (!text && length > 0 && (dialog->name[--length] & 0xC0) == 0x80) {
        // That was not its first byte.
    }
    const bool fits = text && length + strlen(text) < sizeof dialog->name;
    snprintf(dialog->name + length, sizeof dialog->name - length, "%s", fits ? text : "");
    dialog->name_selected = false;
}

void dialog_handle(Gui *gui, const SDL_Event *event) {
    Dialog *dialog = &gui->toolbar.dialog;
    const SDL_Keycode pressed = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    const SDL_Keycode key = pressed == SDLK_KP_ENTER ? SDLK_RETURN : pressed;
    const bool click =
        event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT;
    if (dialog->kind == DIALOG_NAME && (event->type == SDL_TEXTINPUT || key == SDLK_BACKSPACE)) {
        type(dialog, key ? NULL : event->text.text);
    }
    dialog->name_selected &= key != SDLK_RIGHT && key != SDLK_END;
    const Answer *answers = DIALOGS[dialog->kind].answers;
    for (size_t k = 0; k < MOST_ANSWERS && answers[k].act; k++) {
        if (click ? rect_holds(answer_box(gui, k), gui->mouse.spot)
                  : key == answers[k].key && !event->key.repeat) {
            answers[k].act(gui);
            return;
        }
    }
}

// A long name shows its end.
static void draw_name(const Dialog *dialog, const Drawing *drawing, Rect box, double unit) {
    const Theme *theme = drawing->theme;
    const TextStyle style = {14 * unit, theme->ink, ALIGN_LEFT, false};
    const double width = canvas_text_width(drawing->canvas, style, dialog->name);
    const double x = box.x + fmin(10 * unit, box.width - width - 10 * unit);
    const Rect caret = {x + width, box.y + 7 * unit, 1.5 * unit, box.height - 14 * unit};
    canvas_box(drawing->canvas, box, 6 * unit, theme->paper, 1);
    cairo_save(drawing->canvas);
    cairo_rectangle(drawing->canvas, box.x, box.y, box.width, box.height);
    cairo_clip(drawing->canvas);
    if (dialog->kind == DIALOG_NAME) {
        canvas_box(drawing->canvas, (Rect){x, caret.y, width, caret.height}, 0, theme_accent(theme),
                   dialog->name_selected ? 0.4 : 0);
        canvas_box(drawing->canvas, caret, 0, theme->ink, 1);
    }
    canvas_text(drawing->canvas, x, box.y + box.height / 2, style, dialog->name);
    cairo_restore(drawing->canvas);
}

void dialog_draw(const Gui *gui, const Drawing *drawing) {
    const Dialog *dialog = &gui->toolbar.dialog;
    if (!dialog->kind) {
        return;
    }
    cairo_t *canvas = drawing->canvas;
    const Theme *theme = drawing->theme;
    const Rect card = card_box(gui);
    const double unit = unit_of(gui), left = card.x + PADDING * unit;
    const Rect line = {left, card.y + 56 * unit, card.width - 2 * PADDING * unit, 34 * unit};
    canvas_box(canvas, (Rect){0, 0, gui->images.width, gui->images.height}, 0, theme->paper, 0.55);
    draw_card(drawing, card);
    canvas_text(canvas, left, card.y + 32 * unit,
                (TextStyle){16 * unit, theme->ink, ALIGN_LEFT, true}, DIALOGS[dialog->kind].title);
    if (dialog->kind == DIALOG_UNSAVED) {
        canvas_text(canvas, left, line.y + line.height / 2,
                    (TextStyle){14 * unit, theme->faint, ALIGN_LEFT, false},
                    dialog->then_quit ? "They are lost when the window closes."
                                      : "They are lost when another scene opens.");
    } else {
        draw_name(dialog, drawing, line, unit);
    }
    const Answer *answers = DIALOGS[dialog->kind].answers;
    for (size_t k = 0; k < MOST_ANSWERS && answers[k].act; k++) {
        const Rect box = answer_box(gui, k);
        const double glow = rect_holds(box, gui->mouse.spot) ? 0.12 : 0;
        canvas_box(canvas, box, 6 * unit, k == 0 ? theme_accent(theme) : theme->ink,
                   (k == 0 ? 0.4 : 0.09) + glow);
        canvas_text(canvas, box.x + box.width / 2, box.y + box.height / 2,
                    (TextStyle){13 * unit, theme->ink, ALIGN_CENTER, k == 0}, answers[k].label);
    }
}
