#include "viewer/sweep_window.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>

#include "core/clock.h"
#include "viewer/keyboard.h"
#include "viewer/notice.h"
#include "viewer/screen.h"
#include "viewer/sweep_page.h"

// The progress is passed on at most this often.
static const double PROGRESS_SECONDS = 0.2;
enum { POLL_MILLISECONDS = 15 };

struct SweepWindow {
    SweepFigures *figures;
    pthread_t thread;
    sem_t started;
    bool has_display;
    atomic_bool stays, closed, ending;
    double progress_due; // on clock_seconds

    pthread_mutex_t lock; // guards `standing`
    SweepStanding standing;

    // Of the window's thread.
    Screen screen;
    SweepPage page;
    Image image;
};

static SweepStanding standing_of(SweepWindow *self) {
    pthread_mutex_lock(&self->lock);
    const SweepStanding standing = self->standing;
    pthread_mutex_unlock(&self->lock);
    return standing;
}

static void set_standing(SweepWindow *self, SweepStanding standing) {
    pthread_mutex_lock(&self->lock);
    self->standing = standing;
    pthread_mutex_unlock(&self->lock);
}

static void turn_page(SweepPage *page, bool backwards) {
    const size_t count = page->picture.names.count;
    if (count > 0) {
        page->chosen = (page->chosen + (backwards ? count - 1 : 1)) % count;
    }
}

static void press(SweepWindow *self, const SDL_Keysym *pressed) {
    const SDL_Keycode key = keyboard_stands_in(pressed, SDLK_q) ? SDLK_q : pressed->sym;
    if (key == SDLK_q || key == SDLK_ESCAPE) {
        self->closed = true;
    } else if (key == SDLK_LEFT || key == SDLK_RIGHT) {
        turn_page(&self->page, key == SDLK_LEFT);
    } else if (key == SDLK_SPACE) {
        self->stays = self->page.stays = !self->page.stays;
    } else if (key == SDLK_F11) {
        screen_toggle_full(&self->screen);
    }
}

// Returns whether the window must be drawn again.
static bool handle_events(SweepWindow *self) {
    bool changed = false;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            self->closed = true;
        } else if (event.type == SDL_KEYDOWN && !event.key.repeat &&
                   !(event.key.keysym.mod & (KMOD_GUI | KMOD_ALT))) {
            press(self, &event.key.keysym);
        } else if (event.type == SDL_MOUSEBUTTONDOWN) {
            sweep_page_click(&self->page,
                             screen_spot(&self->screen, event.button.x, event.button.y));
        }
        changed |= event.type == SDL_KEYDOWN || event.type == SDL_MOUSEBUTTONDOWN ||
                   event.type == SDL_WINDOWEVENT;
    }
    return changed;
}

static bool take_updates(SweepWindow *self) {
    SweepPage *page = &self->page;
    const SweepStanding old = page->standing, new = standing_of(self);
    page->standing = new;
    screen_size(&self->screen, &page->width, &page->height);
    return sweep_figures_collect(self->figures, sweep_page_request(page), &page->picture) ||
           new.stage != old.stage || new.finished != old.finished || new.failed != old.failed ||
           new.permille != old.permille;
}

// The title tells what the figure holds, which may be less than what has finished.
static void set_title(SweepWindow *self) {
    const SweepPage *page = &self->page;
    const SweepPicture *picture = &page->picture;
    char title[sizeof self->screen.title];
    snprintf(title, sizeof title, "%.100s: %.60s, %zu of %zu runs%s - fdtd", page->scenario->name,
             picture->image.pixels ? picture->names.items[picture->result].text : "sweep",
             picture->runs, page->scenario->sweep.values.count,
             page->standing.stage == SWEEP_DONE ? ", finished" : "");
    screen_set_title(&self->screen, title);
}

static Status draw(SweepWindow *self, Report *report) {
    SweepPage *page = &self->page;
    if (self->image.width != page->width || self->image.height != page->height) {
        image_free(&self->image);
        TRY(image_create(page->width, page->height, &self->image, report));
    }
    TRY(sweep_page_draw(page, &self->image, report));
    screen_present(&self->screen, &self->image);
    set_title(self);
    return STATUS_OK;
}

// A window that cannot be drawn goes away, and the sweep goes on.
static void serve(SweepWindow *self) {
    Report report = {0};
    for (bool changed = true; !self->ending && !self->closed; changed = handle_events(self)) {
        if ((take_updates(self) || changed) && draw(self, &report) != STATUS_OK) {
            break;
        }
        SDL_Delay(POLL_MILLISECONDS); // see handle_events in gui.c
    }
    if (self->closed && standing_of(self).stage == SWEEP_RUNNING) {
        raise(SIGTERM);
    }
    Notice notice;
    if (notice_of_report(&notice, &report)) {
        notice_print(&notice);
    }
    report_free(&report);
}

static void *run(void *context) {
    SweepWindow *self = context;
    const int64_t *size = self->page.scenario->view.size;
    self->has_display = screen_open(&self->screen, (int)size[AXIS_X], (int)size[AXIS_Y]);
    sem_post(&self->started);
    if (self->has_display) {
        serve(self);
    }
    screen_close(&self->screen);
    self->closed = true;
    return NULL;
}

static void window_free(SweepWindow *self) {
    sweep_figures_stop(self->figures);
    sweep_page_free(&self->page);
    image_free(&self->image);
    sem_destroy(&self->started);
    free(self);
}

// The matrix follows the ports' own results, and is shown first.
SweepWindow *sweep_window_open(const Scenario *scenario) {
    SweepWindow *self = malloc(sizeof *self);
    if (!self) {
        return NULL;
    }
    *self = (SweepWindow){.figures = sweep_figures_start(scenario),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .page = {scenario, .chosen = scenario->port_count}};
    sem_init(&self->started, 0, 0);
    if (self->figures && pthread_create(&self->thread, NULL, run, self) == 0) {
        while (sem_wait(&self->started) != 0) {
            // A signal has cut the wait short.
        }
        if (self->has_display) {
            return self;
        }
        pthread_join(self->thread, NULL);
    }
    window_free(self);
    return NULL;
}

void sweep_window_show(SweepWindow *window, SweepProgress progress) {
    const double now = clock_seconds();
    if (window->closed || (now < window->progress_due && !progress.is_over)) {
        return;
    }
    window->progress_due = now + PROGRESS_SECONDS;
    sweep_figures_offer(window->figures, progress.journal, progress.is_over);
    set_standing(window, (SweepStanding){progress.is_over ? SWEEP_SAVING : SWEEP_RUNNING,
                                         progress.journal->finished, progress.failed,
                                         (int)(1000 * progress.share)});
}

void sweep_window_close(SweepWindow *window, const JobHooks *hooks) {
    if (!window) {
        return;
    }
    SweepStanding standing = standing_of(window);
    const bool is_saved = standing.stage == SWEEP_SAVING;
    standing.stage = SWEEP_DONE;
    set_standing(window, standing);
    while (is_saved && window->stays && !window->closed && !job_is_interrupted(hooks)) {
        SDL_Delay(POLL_MILLISECONDS);
    }
    window->ending = true;
    pthread_join(window->thread, NULL);
    window_free(window);
}
