#include "viewer/gui_state.h"
#include "viewer/keyboard.h"

#include <math.h>
#include <stdio.h>

#include "core/clock.h"
#include "render/quantity.h"

// The window is drawn when something has changed, and now and then for what only time changes.
static const double SHORTEST_REDRAW = 0.012, IDLE_REDRAW = 0.2, RECORDING_REDRAW = 0.03;
enum { POLL_MILLISECONDS = 3 };

void gui_show_report(Gui *gui, Report *report) {
    if (!notice_of_report(&gui->notice, report) && gui->notice.severity == SEVERITY_ERROR) {
        gui->notice = (Notice){0};
    }
    report_free(report);
}

const Scenario *gui_scenario(const Gui *gui) {
    return gui->editor.scene->scenario;
}

double gui_range(const Gui *gui) {
    const FieldPicture *picture = gui->updates.picture;
    const bool is_colored = picture->camera.projection == PROJECTION_PERSPECTIVE;
    const double seen = is_colored ? picture->range : gui->auto_range.peak;
    return gui->controls.view.range > 0 ? gui->controls.view.range : seen;
}

bool gui_is_dragging(const Gui *gui) {
    return gui->mouse.gesture == GESTURE_MOVE || gui->toolbar.tools.hold >= HOLD_GRIP;
}

// SDL_WaitEventTimeout would send the window wake-up messages. One that arrives after the window
// has gone is an X error, which ends the process.
static bool handle_events(Gui *gui) {
    SDL_Event event;
    bool any = false;
    SDL_Keycode typed = SDLK_UNKNOWN;
    SDL_Delay(POLL_MILLISECONDS);
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_SYSWMEVENT) {
            typed = keyboard_character(&event.syswm);
            continue;
        }
        any = true;
        if (toolbar_handle(gui, &event)) {
            typed = SDLK_UNKNOWN;
            continue;
        }
        if (event.type == SDL_QUIT) {
            scene_file_close(gui);
        } else if (event.type == SDL_KEYDOWN) {
            keys_press(gui, &event.key, typed);
            typed = SDLK_UNKNOWN;
        }
        if (!sidebar_take_event(gui, &event) && !volume_take_event(gui, &event)) {
            mouse_handle(gui, &event);
        }
    }
    return any;
}

static void update_range(Gui *gui, const FieldPicture *picture, bool camera_moved) {
    AutoRange *auto_range = &gui->auto_range;
    if (picture->epoch != auto_range->epoch || picture->field != auto_range->field ||
        picture->camera.projection != auto_range->projection) {
        *auto_range = (AutoRange){.field = picture->field,
                                  .projection = picture->camera.projection,
                                  .epoch = picture->epoch};
    }
    if (!gui->navigator.zoomed) {
        auto_range->whole_peak = fmax(auto_range->whole_peak, picture->range);
    }
    auto_range->peak =
        fmax(camera_moved ? auto_range->whole_peak : auto_range->peak, picture->range);
}

static bool take_updates(Gui *gui) {
    Updates *updates = &gui->updates;
    const Camera before = updates->picture->camera;
    const LiveStatus progress = updates->progress;
    mailbox_collect(gui->mailbox, updates);
    if (updates->fresh_picture) {
        gui->grid = updates->picture->grid;
        View *view = &gui->controls.view;
        view->field = field_in_polarization(view->field, gui->grid.polarization);
        update_range(gui, updates->picture, !camera_equal(&before, &updates->picture->camera));
        gui->navigator.spins += !gui->controls.paused && view->spin != 0;
    }
    // An error stays until it is mended or dismissed.
    if (updates->fresh_notice &&
        (updates->notice.severity == SEVERITY_ERROR || gui->notice.severity != SEVERITY_ERROR ||
         !notice_is_shown(&gui->notice))) {
        gui->notice = updates->notice;
    }
    scene_file_follow(gui);
    // The scene that was asked for has been refused.
    if (updates->settled && !gui_is_dragging(gui) && !gui->toolbar.opening) {
        scene_assign(&gui->editor.scene, updates->running);
    }
    gui->images.plots_stale |=
        updates->fresh_results || (updates->fresh_picture && updates->picture->scope.count);
    const Slot read = field_slot(gui->controls.view.field, gui->grid.polarization);
    return updates->fresh_picture || updates->fresh_results || updates->fresh_notice ||
           progress.pointer_fields[read] != updates->progress.pointer_fields[read];
}

// What the user has changed in the window stays, unless the file changes the same key.
static void adopt_view(View *view, const View *old, const View *new) {
    view->field = new->field != old->field ? new->field : view->field;
    view->colormap = new->colormap != old->colormap ? new->colormap : view->colormap;
    view->scale = new->scale != old->scale ? new->scale : view->scale;
    view->range = new->range != old->range || new->field != old->field ? new->range : view->range;
    view->rotate = new->rotate != old->rotate ? new->rotate : view->rotate;
    view->overlay = new->overlay != old->overlay ? new->overlay : view->overlay;
    if (new->slice_normal != old->slice_normal || new->slice_position != old->slice_position) {
        view->slice_normal = new->slice_normal;
        view->slice_position = new->slice_position;
    }
    view->coarsen = new->coarsen;
    view->reduce = new->reduce;
    view->spin = new->spin;
    volume_adopt_view(view, old, new);
}

static bool reload_if_saved(Gui *gui) {
    Editor *editor = &gui->editor;
    if (!editor->has_file || gui_is_dragging(gui) || gui->toolbar.opening ||
        !file_watch_changed(&editor->watch, editor->on_disk->scenario)) {
        return false;
    }
    const View old = editor->on_disk->scenario->view;
    const bool had_edits = editor_has_unsaved_edits(editor);
    gui->toolbar.has_saved = false;
    Report report = {0};
    if (editor_reload(editor, &report) == STATUS_OK) {
        adopt_view(&gui->controls.view, &old, &editor->on_disk->scenario->view);
        notice_say(&gui->notice, "Reloaded %s%s", editor->on_disk->scenario->path,
                   had_edits ? ", in place of the edits made here; U brings those back" : "");
    }
    gui_show_report(gui, &report);
    notice_print(&gui->notice);
    return true;
}

static void post_controls(Gui *gui) {
    Controls *controls = &gui->controls;
    compose_arrange(gui);
    controls->camera = gui->navigator.camera;
    controls->dragging = gui_is_dragging(gui);
    controls->plots = !gui->hide_plots && gui_scenario(gui)->monitor_count > 0;
    mouse_locate(gui);
    controls->pointing &= !gui->toolbar.opening;
    Controls posted = *controls;
    posted.view.coarsen = navigator_coarsen(&gui->navigator, &controls->view, &gui->grid);
    mailbox_post_controls(gui->mailbox, &posted);
}

static void draw(Gui *gui) {
    static const char *const QUESTIONS[] = {[DIALOG_NONE] = "",
                                            [DIALOG_NAME] = ", save as",
                                            [DIALOG_REPLACE] = ", replace?",
                                            [DIALOG_UNSAVED] = ", save first?"};
    char title[sizeof gui->screen.title];
    const bool edited = gui->updates.running != gui->editor.on_disk;
    const bool finished = gui->updates.progress.stopped && gui_scenario(gui)->source_count > 0;
    snprintf(title, sizeof title, "%.160s%s%s%s%s - fdtd", gui->editor.on_disk->scenario->name,
             edited ? ", edited" : "", finished ? ", finished" : "",
             gui->controls.paused ? ", paused" : "", QUESTIONS[gui->toolbar.dialog.kind]);
    Report report = {0};
    if (compose_window(gui, &report) == STATUS_OK) {
        screen_present_both(&gui->screen, gui->toolbar.shown ? &gui->toolbar.image : NULL,
                            &gui->images.whole);
    } else if (notice_of_report(&gui->notice, &report)) {
        notice_print(&gui->notice);
        gui->controls.closed = true;
    }
    screen_set_title(&gui->screen, title);
    report_free(&report);
}

static void serve(Gui *gui) {
    double drawn = 0;
    for (bool changed = true; !gui->ending && !gui->controls.closed;) {
        changed |= handle_events(gui);
        mouse_follow(gui);
        tools_follow(gui);
        changed |= reload_if_saved(gui);
        changed |= take_updates(gui);
        post_controls(gui);
        const double idle = gui->recorder ? RECORDING_REDRAW : IDLE_REDRAW, now = clock_seconds();
        if (now - drawn >= (changed ? SHORTEST_REDRAW : idle) || gui->controls.closed) {
            draw(gui);
            drawn = now;
            changed = false;
        }
    }
    post_controls(gui);
}

static void *run(void *context) {
    Gui *gui = context;
    const int64_t *size = gui->controls.view.size;
    gui->has_display = screen_open(&gui->screen, (int)size[AXIS_X], (int)size[AXIS_Y]);
    if (gui->has_display) {
        post_controls(gui);
    }
    sem_post(&gui->started);
    if (gui->has_display) {
        serve(gui);
    }
    screen_close(&gui->screen);
    capture_finish(gui);
    capture_unsaved_scene(gui);
    return NULL;
}

static void gui_free(Gui *gui) {
    window_images_free(&gui->images);
    toolbar_free(&gui->toolbar);
    editor_close(&gui->editor);
    live_results_free(&gui->updates.live);
    scene_assign(&gui->updates.running, NULL);
    scene_assign(&gui->mouse.base, NULL);
    sem_destroy(&gui->started);
    free(gui);
}

Status gui_open(const GuiSetup *setup, Gui **gui, Report *report) {
    Gui *self = calloc(1, sizeof *self);
    *gui = NULL;
    if (!self) {
        return report_out_of_memory(report);
    }
    self->mailbox = setup->mailbox;
    self->folder = setup->folder;
    self->grid = setup->picture->grid;
    self->updates.picture = setup->picture;
    self->controls.view = setup->scene->scenario->view;
    self->editor.mailbox = setup->mailbox;
    editor_open(&self->editor, setup->scene, setup->has_file);
    self->toolbar.examples = setup->examples;
    self->toolbar.shown = self->controls.view.overlay || !setup->has_file;
    tools_choose(self, setup->has_file ? TOOL_EXPLORE : TOOL_WALL);
    sem_init(&self->started, 0, 0);
    if (pthread_create(&self->thread, NULL, run, self) != 0) {
        gui_free(self);
        return report_failure(report, "cannot start a thread for the window; try --headless");
    }
    while (sem_wait(&self->started) != 0) {
        // A signal has cut the wait short.
    }
    if (self->has_display) {
        *gui = self;
    } else {
        gui_close(self);
    }
    return STATUS_OK;
}

void gui_close(Gui *gui) {
    if (gui) {
        gui->ending = true;
        pthread_join(gui->thread, NULL);
        gui_free(gui);
    }
}
