#include "viewer/sweep_figures.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "core/clock.h"
#include "sweep/figures.h"

// New runs are drawn within this share of one core's time.
static const double DRAWING_SHARE = 0.1;
static const struct timespec POLL = {.tv_nsec = 10000000};

struct SweepFigures {
    size_t run_count;
    pthread_t thread;
    atomic_bool ending;
    Journal drawn; // the thread's own copy of `offered`
    FigureRequest served;
    double due; // on clock_seconds

    pthread_mutex_t lock; // guards the rest
    Journal offered;
    bool is_last;
    FigureRequest request;
    SweepPicture picture;
    bool is_fresh;
};

void sweep_picture_free(SweepPicture *picture) {
    image_free(&picture->image);
    report_free(&picture->report);
    LIST_FREE(&picture->names);
    *picture = (SweepPicture){0};
}

// The copy shares the file, whose records never change.
static void copy_journal(Journal *copy, const Journal *journal, size_t run_count) {
    JournalEntry *entries = copy->entries;
    *copy = *journal;
    copy->entries = memcpy(entries, journal->entries, run_count * sizeof *entries);
}

static Status draw_overview(const SweepOverview *overview, FigureRequest request,
                            SweepPicture *picture) {
    const Results *results = &overview->first.results;
    for (size_t r = 0; r < results->count; r++) {
        ShortText name;
        snprintf(name.text, sizeof name.text, "%s", results->items[r].stem);
        if (!LIST_PUSH(&picture->names, name)) {
            return report_out_of_memory(&picture->report);
        }
    }
    if (request.result >= results->count) {
        return STATUS_OK;
    }
    Slide slide = figure_slide(overview, request.result);
    slide.width = request.width;
    slide.height = request.height;
    return figure_create(slide, overview, request.result, &picture->image, &picture->report);
}

static SweepPicture draw(const Journal *journal, FigureRequest request) {
    SweepPicture picture = {.result = request.result, .runs = journal->finished};
    MessageFilter filter = {.sweep = &journal->scenario->sweep};
    SweepOverview overview;
    if (overview_gather(&overview, journal, &filter, &picture.report) == STATUS_OK) {
        report_free(&picture.report); // the runs' warnings come with the files
        draw_overview(&overview, request, &picture);
    }
    overview_free(&overview);
    message_filter_free(&filter);
    return picture;
}

// What the user asks for is drawn at once, and so is the last run.
static bool take_work(SweepFigures *self) {
    pthread_mutex_lock(&self->lock);
    const FigureRequest request = self->request, served = self->served;
    const bool is_asked = request.result != served.result || request.width != served.width ||
                          request.height != served.height;
    const bool has_grown = self->offered.finished > self->drawn.finished &&
                           (self->is_last || clock_seconds() >= self->due);
    const bool has_work =
        self->offered.finished > 0 && request.width > 0 && (is_asked || has_grown);
    if (has_work) {
        copy_journal(&self->drawn, &self->offered, self->run_count);
        self->served = request;
    }
    pthread_mutex_unlock(&self->lock);
    return has_work;
}

static void *run(void *context) {
    SweepFigures *self = context;
    omp_set_num_threads(1);
    while (!self->ending) {
        if (!take_work(self)) {
            nanosleep(&POLL, NULL);
            continue;
        }
        const double start = clock_seconds();
        const SweepPicture picture = draw(&self->drawn, self->served);
        self->due = start + (clock_seconds() - start) / DRAWING_SHARE;
        pthread_mutex_lock(&self->lock);
        sweep_picture_free(&self->picture);
        self->picture = picture;
        self->is_fresh = true;
        pthread_mutex_unlock(&self->lock);
    }
    return NULL;
}

static void figures_free(SweepFigures *self) {
    sweep_picture_free(&self->picture);
    free(self->drawn.entries);
    free(self->offered.entries);
    free(self);
}

SweepFigures *sweep_figures_start(const Scenario *scenario) {
    SweepFigures *self = malloc(sizeof *self);
    if (!self) {
        return NULL;
    }
    const size_t count = scenario->sweep.values.count;
    *self = (SweepFigures){.run_count = count,
                           .drawn.entries = calloc(count, sizeof(JournalEntry)),
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .offered.entries = calloc(count, sizeof(JournalEntry))};
    if (!self->drawn.entries || !self->offered.entries ||
        pthread_create(&self->thread, NULL, run, self) != 0) {
        figures_free(self);
        return NULL;
    }
    return self;
}

void sweep_figures_stop(SweepFigures *figures) {
    if (figures) {
        figures->ending = true;
        pthread_join(figures->thread, NULL);
        figures_free(figures);
    }
}

void sweep_figures_offer(SweepFigures *figures, const Journal *journal, bool is_last) {
    pthread_mutex_lock(&figures->lock);
    if (journal->finished > figures->offered.finished) {
        copy_journal(&figures->offered, journal, figures->run_count);
    }
    figures->is_last = is_last;
    pthread_mutex_unlock(&figures->lock);
}

bool sweep_figures_collect(SweepFigures *figures, FigureRequest request, SweepPicture *picture) {
    pthread_mutex_lock(&figures->lock);
    const bool is_fresh = figures->is_fresh;
    if (is_fresh) {
        const SweepPicture old = *picture;
        *picture = figures->picture;
        figures->picture = old;
    }
    figures->is_fresh = false;
    figures->request = request;
    pthread_mutex_unlock(&figures->lock);
    return is_fresh;
}
