// The state of the toolbar and of all that it opens, and the parts into which its work is split.
// Spots count from the top left corner of the field, so the bar itself has negative y.
#pragma once

#include <SDL.h>

#include "export/examples.h"
#include "render/drawing.h"
#include "viewer/gui.h"
#include "viewer/sketch.h"

typedef enum { MENU_NONE, MENU_MATERIAL, MENU_SOURCE, MENU_MONITOR, MENU_EXAMPLES } Menu;

// The first are the Tools.
typedef enum {
    ICON_SWATCH = TOOL_COUNT,
    ICON_DELETE,
    ICON_UNDO,
    ICON_REDO,
    ICON_SLIDERS,
    ICON_OPEN,
    ICON_SAVE
} Icon;

// The last two edit the scene as the mouse moves.
typedef enum { HOLD_NONE, HOLD_PRESS, HOLD_SKETCH, HOLD_GRIP, HOLD_SLIDER } Hold;

typedef struct {
    Tool tool;
    MaterialChoice material; // with no name until the user has picked one
    SectionId selected;
    Sketch sketch;
    Hold hold; // what the left button holds
    Spot spot; // where it was pressed, or last followed
    Point start;
    Grip grip;
    Scene *base; // in which the drag of a grip began
} Tools;

typedef enum { DIALOG_NONE, DIALOG_NAME, DIALOG_REPLACE, DIALOG_UNSAVED } DialogKind;

typedef struct {
    DialogKind kind;
    char name[1024];
    bool name_selected; // typing replaces it
    // What follows once the scene is saved or discarded.
    bool then_quit;
    const BuiltInFile *then_open;
} Dialog;

typedef struct {
    bool shown;
    int height;  // pixels; 0 while it is hidden
    double unit; // pixels
    Image image;
    Menu menu;
    double menu_x;
    Tools tools;
    Dialog dialog;

    const Examples *examples;
    Scene *opening;         // an example that is being built
    unsigned opening_epoch; // of the last picture before it
    bool has_drawn;         // a tool has changed this scene
    bool has_saved;         // this window wrote the scene's file as it stands
    bool discarded;         // the user has given up the unsaved edits
} Toolbar;

static inline bool rect_holds(Rect box, Spot spot) {
    return spot.x >= box.x && spot.x < box.x + box.width && spot.y >= box.y &&
           spot.y < box.y + box.height;
}

static inline Color theme_accent(const Theme *theme) {
    return theme->series[0];
}

// toolbar.c
void toolbar_arrange(Gui *gui, int width);
// True if the event is dealt with.
bool toolbar_handle(Gui *gui, const SDL_Event *event);
Status toolbar_draw(Gui *gui, const Theme *theme, Report *report);
void toolbar_toggle(Gui *gui);
void toolbar_undo(Gui *gui);
void toolbar_redo(Gui *gui);
void toolbar_free(Toolbar *toolbar);

// icons.c
void icon_draw(cairo_t *canvas, Icon icon, Spot middle, double size, Color color);
// The background of a menu or a dialog.
void draw_card(const Drawing *drawing, Rect box);
// Text from the left, which ends in "…" if it is wider than `width`.
void draw_text_within(cairo_t *canvas, Spot spot, double width, TextStyle style, const char *text);

// menu.c
void menu_click(Gui *gui);
// About the entry under the mouse; empty for none.
ExampleSummary menu_hint(const Gui *gui);
void menu_draw(const Gui *gui, const Drawing *drawing);

// tools.c
void tools_choose(Gui *gui, Tool tool);
// For the selected shape, or else for those that are drawn next.
void tools_pick_material(Gui *gui, const MaterialChoice *choice);
MaterialChoice tools_material(const Gui *gui);
Item tools_selection(const Gui *gui);
Grips tools_grips(const Gui *gui, const Item *item);
// What a press would select.
Item tools_item_below(const Gui *gui);
// The sketch, with the mouse's place as its last point.
Sketch tools_sketch(const Gui *gui);
void tools_press(Gui *gui);
void tools_follow(Gui *gui);
void tools_release(Gui *gui);
// True if the key is dealt with.
bool tools_key(Gui *gui, SDL_Keycode key);
void tools_delete(Gui *gui);

// tools_draw.c
void tools_draw(const Gui *gui, const Drawing *drawing);

// sliders.c
bool sliders_are_shown(const Gui *gui);
bool sliders_hold_mouse(const Gui *gui);
// True if the mouse is on their panel.
bool sliders_press(Gui *gui);
void sliders_follow(Gui *gui);
void sliders_draw(const Gui *gui, const Drawing *drawing);

// dialog.c
void dialog_show(Gui *gui, DialogKind kind);
void dialog_handle(Gui *gui, const SDL_Event *event);
void dialog_draw(const Gui *gui, const Drawing *drawing);

// scene_file.c: opening, saving and closing. Each asks first where work would be lost.
void scene_file_save(Gui *gui);
void scene_file_open(Gui *gui, const BuiltInFile *example);
void scene_file_close(Gui *gui);
// The dialog's answers.
void scene_file_accept_name(Gui *gui);
void scene_file_write(Gui *gui);
void scene_file_discard(Gui *gui);
// Takes up the example that was opened, once its first picture has come.
void scene_file_follow(Gui *gui);
