// What the window's thread knows, and the parts into which its work is split.
#pragma once

#include <semaphore.h>

#include "render/drawing.h"
#include "render/painter.h"
#include "viewer/editor.h"
#include "viewer/gui.h"
#include "viewer/navigator.h"
#include "viewer/recorder.h"
#include "viewer/screen.h"
#include "viewer/toolbar.h"

typedef enum { GESTURE_NONE, GESTURE_PRESS, GESTURE_PAN, GESTURE_TURN, GESTURE_MOVE } Gesture;

typedef struct {
    Spot spot;
    bool inside; // the window
    bool shift_held;
    bool moved; // since the gesture was last followed
    Gesture gesture;
    Spot start;            // where the button went down
    double grip[AXES_2D];  // m: what lay there, in the slice
    double shift[AXES_2D]; // m: how far the handle has been moved
    Handle handle;         // in `base`
    Scene *base;
} Mouse;

// The value at full colour follows the largest seen, unless the user has fixed it in the view.
typedef struct {
    double peak;
    double whole_peak; // of pictures of the whole domain, to come back to after a zoom
    ViewField field;
    Projection projection;
    unsigned epoch;
} AutoRange;

// The pictures that make up the window, each kept until it changes.
typedef struct {
    int width, height; // of the window, below the toolbar
    double unit;       // pixels: the size of its text and lines
    Image whole, frame, plots, enlarged;
    Painter *painter;
    Scene *painted; // the painter's scene
    LIST(float) resampled;
    Camera camera;          // of the last frame
    double camera_time;     // on clock_seconds: when it last moved
    double outline_seconds; // what a frame last cost when its outlines were drawn afresh
    double plots_due;       // on clock_seconds: not to be drawn again before
    bool outlines_stale, plots_stale;
} WindowImages;

struct Gui {
    Mailbox *mailbox;
    const char *folder;
    pthread_t thread;
    sem_t started;
    bool has_display;
    atomic_bool ending;

    Screen screen;
    Controls controls;
    Updates updates;
    Grid grid; // of the last picture, which holds its lines
    Navigator navigator;
    AutoRange auto_range;
    Mouse mouse;
    Editor editor;
    Toolbar toolbar;
    WindowImages images;
    Notice notice;

    unsigned modifiers; // of the last key
    bool help, hide_plots;
    size_t plot_page;
    size_t enlarged_plot; // counted from 1; 0 for none
    size_t parameter;     // the chosen one, counted from 1; 0 for none
    double parameter_step;
    int usual_speed; // to come back to from full speed
    bool wants_screenshot, wants_recording;
    Recorder *recorder;
    Path recording_path;
};

// gui.c
// Shows a report's errors or warnings, and frees it. A report with neither clears an old error.
void gui_show_report(Gui *gui, Report *report);
const Scenario *gui_scenario(const Gui *gui);
double gui_range(const Gui *gui);
// Whether the mouse is editing the scene as it moves.
bool gui_is_dragging(const Gui *gui);

// keys.c
// `typed` is the character that the press gave, or SDLK_UNKNOWN.
void keys_press(Gui *gui, const SDL_KeyboardEvent *event, SDL_Keycode typed);
// Counted from 1; 0 for none.
void keys_choose_parameter(Gui *gui, size_t parameter);

// mouse.c
void mouse_handle(Gui *gui, const SDL_Event *event);
// To the place that an event gives.
void mouse_go_to(Gui *gui, int x, int y);
// Follows the gesture, once for any number of movements.
void mouse_follow(Gui *gui);
// Finds the place in the domain that the mouse points at, if there is one.
void mouse_locate(Gui *gui);
// What a press would drag.
Handle mouse_handle_below(const Gui *gui);

// volume_controls.c
void volume_toggle_perspective(Gui *gui);
void volume_toggle_three_slices(Gui *gui);
void volume_next_cutaway(Gui *gui);
// Takes over what a reloaded file says about a volume's view.
void volume_adopt_view(View *view, const View *old, const View *new);
// The point of the domain that lies at a spot in one of three slices, if there is one.
bool volume_point_at(const Gui *gui, Spot spot, double point[AXES_3D]);
// Follows a drag over a volume. False for an event that is not its alone.
bool volume_take_event(Gui *gui, const SDL_Event *event);

// compose.c
// Fits the view and the camera to the window.
void compose_arrange(Gui *gui);
Status compose_window(Gui *gui, Report *report);
void window_images_free(WindowImages *images);

// sidebar.c
// Among the theme's series.
int probe_color(const ProbePlace *probe);
size_t sidebar_plot_count(const Gui *gui);
size_t sidebar_page_count(const Gui *gui);
// Draws the plots, and the enlarged one if there is any, into their images.
Status sidebar_draw(Gui *gui, const Theme *theme, Report *report);
// The enlarged plot covers the field.
bool sidebar_covers_field(const Gui *gui);
// Counted from 1; 0 shows the field again.
void sidebar_enlarge(Gui *gui, size_t plot);
// Takes a click or a turn of the wheel that is meant for the plots, and else returns false.
bool sidebar_take_event(Gui *gui, const SDL_Event *event);

// status_line.c
void status_line_draw(const Gui *gui, const Drawing *drawing, Rect box);

// help.c
void help_draw(const Drawing *drawing, Rect area);

// panels.c: the notice.
void panels_draw(const Gui *gui, const Drawing *drawing, Rect area);

// capture.c
// Takes the screenshot, or starts, feeds or ends the recording, as the keys have asked.
void capture_serve(Gui *gui, const Image *image);
void capture_finish(Gui *gui);
void capture_save_scene(Gui *gui);
// As the window closes.
void capture_unsaved_scene(Gui *gui);
