#include "viewer/keyboard.h"
#include "viewer/lab_state.h"

#include <math.h>
#include <stdio.h>

#include "core/clock.h"
#include "render/quantity.h"

// The window is drawn when something has changed, and now and then for what only time changes.
static const double SHORTEST_REDRAW = 0.012, IDLE_REDRAW = 0.2, RECORDING_REDRAW = 0.03;
enum { POLL_MILLISECONDS = 3 };

void lab_tell(Lab *lab, Report *report) {
    if (!notice_of_report(&lab->notice, report) && lab->notice.severity == SEVERITY_ERROR) {
        lab->notice = (Notice){0};
    }
    report_free(report);
}

const Scenario *lab_scenario(const Lab *lab) {
    return lab->editor.scene->scenario;
}

double lab_range(const Lab *lab) {
    return lab->wishes.view.range > 0 ? lab->wishes.view.range : lab->exposure.peak;
}

// SDL_WaitEventTimeout would send the window wake-up messages. One that arrives after the window
// has gone is an X error, which ends the process.
static bool handle_events(Lab *lab) {
    SDL_Event event;
    bool any = false;
    SDL_Keycode typed = SDLK_UNKNOWN;
    SDL_Delay(POLL_MILLISECONDS);
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_SYSWMEVENT) {
            typed = keyboard_character(&event.syswm);
            continue;
        }
        if (event.type == SDL_QUIT) {
            lab->wishes.closed = true;
        } else if (event.type == SDL_KEYDOWN) {
            keys_press(lab, &event.key, typed);
            typed = SDLK_UNKNOWN;
        }
        mouse_handle(lab, &event);
        any = true;
    }
    return any;
}

static void expose(Lab *lab, const Shot *shot, bool camera_moved) {
    Exposure *exposure = &lab->exposure;
    if (shot->epoch != exposure->epoch || shot->field != exposure->field) {
        *exposure = (Exposure){.field = shot->field, .epoch = shot->epoch};
    }
    if (!lab->navigator.roaming) {
        exposure->whole_peak = fmax(exposure->whole_peak, shot->range);
    }
    exposure->peak = fmax(camera_moved ? exposure->whole_peak : exposure->peak, shot->range);
}

static bool take_news(Lab *lab) {
    News *news = &lab->news;
    const Camera before = news->shot->camera;
    const Progress progress = news->progress;
    exchange_collect(lab->exchange, news);
    if (news->fresh_shot) {
        lab->grid = news->shot->grid;
        View *view = &lab->wishes.view;
        view->field = field_in_polarization(view->field, lab->grid.polarization);
        expose(lab, news->shot, !camera_equal(&before, &news->shot->camera));
        lab->navigator.spins += !lab->wishes.paused && view->spin != 0;
    }
    // An error stays until it is mended or dismissed.
    if (news->fresh_notice &&
        (news->notice.severity == SEVERITY_ERROR || lab->notice.severity != SEVERITY_ERROR ||
         !notice_is_shown(&lab->notice))) {
        lab->notice = news->notice;
    }
    // The scene that was asked for has been refused.
    if (news->settled && lab->mouse.gesture != GESTURE_MOVE) {
        scene_assign(&lab->editor.scene, news->running);
    }
    lab->easel.plots_stale |= news->fresh_readings || (news->fresh_shot && news->shot->scope.count);
    const Slot read = field_slot(lab->wishes.view.field, lab->grid.polarization);
    return news->fresh_shot || news->fresh_readings || news->fresh_notice ||
           progress.pointer_fields[read] != news->progress.pointer_fields[read];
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
}

static bool reload_if_saved(Lab *lab) {
    Editor *editor = &lab->editor;
    if (lab->mouse.gesture == GESTURE_MOVE ||
        !watch_changed(&editor->watch, editor->on_disk->scenario)) {
        return false;
    }
    const View old = editor->on_disk->scenario->view;
    Report report = {0};
    if (editor_reload(editor, &report) == STATUS_OK) {
        adopt_view(&lab->wishes.view, &old, &editor->on_disk->scenario->view);
        notice_say(&lab->notice, "Reloaded %s", editor->original->path);
    }
    lab_tell(lab, &report);
    notice_print(&lab->notice);
    return true;
}

static void post_wishes(Lab *lab) {
    Wishes *wishes = &lab->wishes;
    compose_arrange(lab);
    wishes->camera = lab->navigator.camera;
    wishes->dragging = lab->mouse.gesture == GESTURE_MOVE;
    wishes->plots = !lab->hide_plots && lab_scenario(lab)->monitor_count > 0;
    mouse_locate(lab);
    Wishes posted = *wishes;
    posted.view.coarsen = navigator_coarsen(&lab->navigator, &wishes->view, &lab->grid);
    exchange_wish(lab->exchange, &posted);
}

static void draw(Lab *lab) {
    char title[sizeof lab->screen.title];
    const bool edited = lab->news.running != lab->editor.on_disk;
    snprintf(title, sizeof title, "%.160s%s%s%s - fdtd", lab->editor.original->name,
             edited ? ", edited" : "", lab->news.progress.stopped ? ", finished" : "",
             lab->wishes.paused ? ", paused" : "");
    Report report = {0};
    if (compose_window(lab, &report) == STATUS_OK) {
        screen_present(&lab->screen, &lab->easel.whole);
    } else if (notice_of_report(&lab->notice, &report)) {
        notice_print(&lab->notice);
        lab->wishes.closed = true;
    }
    screen_set_title(&lab->screen, title);
    report_free(&report);
}

static void serve(Lab *lab) {
    double drawn = 0;
    for (bool changed = true; !lab->ending && !lab->wishes.closed;) {
        changed |= handle_events(lab);
        mouse_follow(lab);
        changed |= reload_if_saved(lab);
        changed |= take_news(lab);
        post_wishes(lab);
        const double idle = lab->recorder ? RECORDING_REDRAW : IDLE_REDRAW, now = clock_seconds();
        if (now - drawn >= (changed ? SHORTEST_REDRAW : idle) || lab->wishes.closed) {
            draw(lab);
            drawn = now;
            changed = false;
        }
    }
    post_wishes(lab);
}

static void *run(void *context) {
    Lab *lab = context;
    const int64_t *size = lab->wishes.view.size;
    lab->has_display = screen_open(&lab->screen, (int)size[AXIS_X], (int)size[AXIS_Y]);
    if (lab->has_display) {
        post_wishes(lab);
    }
    sem_post(&lab->started);
    if (lab->has_display) {
        serve(lab);
    }
    screen_close(&lab->screen);
    capture_finish(lab);
    return NULL;
}

static void lab_free(Lab *lab) {
    easel_free(&lab->easel);
    editor_close(&lab->editor);
    readings_free(&lab->news.readings);
    scene_assign(&lab->news.running, NULL);
    scene_assign(&lab->mouse.base, NULL);
    sem_destroy(&lab->started);
    free(lab);
}

Status lab_open(const LabSetup *setup, Lab **lab, Report *report) {
    Lab *self = calloc(1, sizeof *self);
    *lab = NULL;
    if (!self) {
        return report_out_of_memory(report);
    }
    self->exchange = setup->exchange;
    self->folder = setup->folder;
    self->grid = *setup->grid;
    self->news.shot = setup->shot;
    self->wishes.view = setup->scene->scenario->view;
    editor_open(&self->editor, setup->exchange, setup->scene);
    sem_init(&self->started, 0, 0);
    if (pthread_create(&self->thread, NULL, run, self) != 0) {
        lab_free(self);
        return report_failure(report, "cannot start a thread for the window; try --headless");
    }
    while (sem_wait(&self->started) != 0) {
        // A signal has cut the wait short.
    }
    if (self->has_display) {
        *lab = self;
    } else {
        lab_close(self);
    }
    return STATUS_OK;
}

void lab_close(Lab *lab) {
    if (lab) {
        lab->ending = true;
        pthread_join(lab->thread, NULL);
        lab_free(lab);
    }
}
