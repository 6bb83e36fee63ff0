#include "viewer/recorder.h"

#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/clock.h"
#include "export/file.h"
#include "export/video.h"

// An image is repeated for at most this many that were skipped; past that, the film runs fast.
enum { FRAMES_PER_SECOND = 30, MOST_REPEATS = 4 };

struct Recorder {
    Path path;
    pthread_t thread;
    sem_t wake;
    Image image;
    atomic_int repeats; // while this is not 0, `image` belongs to the encoder's thread
    atomic_bool stopping, done;
    double filmed_until; // on clock_seconds
    Status status;
    Report report;
};

static Status feed(Recorder *recorder, Video *video) {
    TRY(video_start(video, recorder->image.width, recorder->image.height, &recorder->report));
    for (bool last = false; !last;) {
        sem_wait(&recorder->wake);
        last = recorder->stopping;
        for (; recorder->repeats > 0; recorder->repeats--) {
            TRY(video_add(video, &recorder->image, &recorder->report));
        }
    }
    return STATUS_OK;
}

static void *encode(void *context) {
    Recorder *recorder = context;
    Video *video = NULL;
    Status status =
        video_reserve(recorder->path.text, FRAMES_PER_SECOND, &video, &recorder->report);
    if (status == STATUS_OK) {
        status = feed(recorder, video);
    }
    recorder->status = video_close(video, status, &recorder->report);
    recorder->done = true;
    return NULL;
}

Status recorder_start(const char *path, int width, int height, Recorder **recorder,
                      Report *report) {
    Recorder *self = calloc(1, sizeof *self);
    if (!self) {
        return report_out_of_memory(report);
    }
    self->path = path_format("%s", path);
    self->filmed_until = clock_seconds() - 1.0 / FRAMES_PER_SECOND;
    sem_init(&self->wake, 0, 0);
    Status status = image_create(width, height, &self->image, report);
    if (status == STATUS_OK && pthread_create(&self->thread, NULL, encode, self) != 0) {
        status = report_failure(report, "cannot start a thread for the recording");
    }
    if (status != STATUS_OK) {
        image_free(&self->image);
        free(self);
        return status;
    }
    *recorder = self;
    return STATUS_OK;
}

void recorder_offer(Recorder *recorder, const Image *image) {
    const double due = floor((clock_seconds() - recorder->filmed_until) * FRAMES_PER_SECOND);
    if (image->width != recorder->image.width || image->height != recorder->image.height) {
        recorder_stop(recorder);
    }
    if (due >= 1 && !recorder->stopping && recorder->repeats == 0) {
        memcpy(recorder->image.pixels, image->pixels,
               (size_t)image->width * (size_t)image->height * sizeof *image->pixels);
        recorder->filmed_until += due / FRAMES_PER_SECOND;
        recorder->repeats = (int)fmin(due, MOST_REPEATS);
        sem_post(&recorder->wake);
    }
}

void recorder_stop(Recorder *recorder) {
    if (!atomic_exchange(&recorder->stopping, true)) {
        sem_post(&recorder->wake);
    }
}

bool recorder_is_done(Recorder *recorder) {
    return recorder->done;
}

Status recorder_finish(Recorder *recorder, Report *report) {
    recorder_stop(recorder);
    pthread_join(recorder->thread, NULL);
    const Status status = recorder->status;
    *report = recorder->report;
    sem_destroy(&recorder->wake);
    image_free(&recorder->image);
    free(recorder);
    return status;
}
