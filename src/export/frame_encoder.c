#include "export/frame_encoder.h"

#include <pthread.h>

#include "core/c_locale.h"
#include "core/host.h"
#include "core/host_memory.h"
#include "export/png.h"
#include "render/painter.h"

enum { MAX_WORKERS = 16, QUEUE_LENGTH = 8 };

typedef struct {
    int64_t frame;
    RawFrame *raw;
} EncoderJob;

typedef struct {
    FrameEncoder *encoder;
    pthread_t thread;
    EncoderJob job;
    Painter *painter;
    float *values;
    Image image;
} EncoderThread;

// Jobs are numbered as they come, and the next free worker takes the oldest.
struct FrameEncoder {
    EncoderOptions options;
    EncoderThread workers[MAX_WORKERS];
    int worker_count, most_workers;

    pthread_mutex_t lock;           // of all that follows
    pthread_cond_t queued;          // `added` or `closing` has changed
    pthread_cond_t progressed;      // `taken` or `finished` has
    EncoderJob queue[QUEUE_LENGTH]; // job n waits at n % QUEUE_LENGTH
    int64_t added, taken, finished;
    bool closing;
    int64_t first_failed; // INT64_MAX while no job has failed
    Report failure;       // of that job
};

// A worker has a raw frame, its floats, the image, the overlay, and two layers of shapes.
static double worker_bytes(const View *view) {
    return (double)raw_frame_bytes(view) + 20 * (double)raw_frame_pixels(view);
}

double encoder_memory(const View *view) {
    return QUEUE_LENGTH * (double)raw_frame_bytes(view) + worker_bytes(view);
}

int encoder_threads(const View *view, int wanted, double spare_bytes) {
    const double fitting = 1 + spare_bytes / (worker_bytes(view) + host_stack_bytes());
    return (int)fmin(fmin(wanted > 0 ? wanted : host_threads(), MAX_WORKERS), fitting);
}

static void exchange(EncoderJob *a, EncoderJob *b) {
    const EncoderJob held = *a;
    *a = *b;
    *b = held;
}

static Status draw(EncoderThread *worker, Report *report) {
    const EncoderOptions *options = &worker->encoder->options;
    const View *view = &options->scenario->view;
    const EncoderJob *job = &worker->job;
    const bool in_perspective = view->projection == PROJECTION_PERSPECTIVE;
    const Image volume = raw_frame_image(job->raw, view);
    if (!in_perspective) {
        raw_frame_widen(job->raw, view, worker->values);
    }
    const Frame frame = {.view = view,
                         .camera = camera_of_frame(view, options->grid, job->frame),
                         .values = worker->values,
                         .volume = &volume,
                         .range = in_perspective ? job->raw->range : options->range,
                         .time = job->raw->time};
    TRY(painter_draw(worker->painter, &frame, &worker->image, report));
    if (!options->folder) {
        return STATUS_OK;
    }
    TRY(folder_check_held(options->folder, report));
    // Only a check after the draft is made shows that it lies in this run's own folder.
    const Path path = folder_frame(options->folder, job->frame);
    const Status status = file_write_draft(path.text, png_write, &worker->image, report);
    return file_publish(path.text,
                        status == STATUS_OK ? folder_check_held(options->folder, report) : status,
                        report);
}

// Waits for all earlier jobs. False if one of them failed.
static bool await_turn(FrameEncoder *encoder, int64_t number) {
    pthread_mutex_lock(&encoder->lock);
    while (encoder->finished < number) {
        pthread_cond_wait(&encoder->progressed, &encoder->lock);
    }
    const bool sound = encoder->first_failed > number;
    pthread_mutex_unlock(&encoder->lock);
    return sound;
}

// The number of the job that the worker now holds, or -1 when no more will come.
static int64_t take_job(FrameEncoder *encoder, EncoderThread *worker) {
    pthread_mutex_lock(&encoder->lock);
    while (encoder->taken == encoder->added && !encoder->closing) {
        pthread_cond_wait(&encoder->queued, &encoder->lock);
    }
    const int64_t number = encoder->taken < encoder->added ? encoder->taken++ : -1;
    if (number >= 0) {
        exchange(&worker->job, &encoder->queue[number % QUEUE_LENGTH]);
        pthread_cond_broadcast(&encoder->progressed);
    }
    pthread_mutex_unlock(&encoder->lock);
    return number;
}

static void finish_job(FrameEncoder *encoder, int64_t number, Status status, Report *report) {
    pthread_mutex_lock(&encoder->lock);
    if (status != STATUS_OK && number < encoder->first_failed) {
        encoder->first_failed = number;
        report_free(&encoder->failure);
        report_move(report, &encoder->failure);
    }
    encoder->finished++;
    pthread_cond_broadcast(&encoder->progressed);
    pthread_mutex_unlock(&encoder->lock);
}

// PNG files are finished in any order, and a video's frames in turn.
static void *work(void *argument) {
    EncoderThread *worker = argument;
    FrameEncoder *encoder = worker->encoder;
    Video *video = encoder->options.video;
    locale_t hosts = locale_enter();
    for (int64_t number; (number = take_job(encoder, worker)) >= 0;) {
        Report report = {0};
        Status status = draw(worker, &report);
        if (video && await_turn(encoder, number) && status == STATUS_OK) {
            status = video_add(video, &worker->image, &report);
        }
        finish_job(encoder, number, status, &report);
        report_free(&report);
    }
    locale_leave(hosts, STATUS_OK);
    return NULL;
}

static Status start_worker(EncoderThread *worker, Report *report) {
    const EncoderOptions *options = &worker->encoder->options;
    const View *view = &options->scenario->view;
    TRY(image_create((int)view->size[AXIS_X], (int)view->size[AXIS_Y], &worker->image, report));
    TRY(painter_create(options->scenario, options->grid, &worker->painter, report));
    worker->values = calloc(raw_frame_pixels(view), sizeof *worker->values);
    return worker->values && pthread_create(&worker->thread, NULL, work, worker) == 0
               ? STATUS_OK
               : report_out_of_memory(report);
}

static void free_worker(EncoderThread *worker) {
    painter_free(worker->painter);
    image_free(&worker->image);
    free(worker->values);
    free(worker->job.raw);
}

// Each worker holds several pictures, so one is added only when all are busy.
static Status add_thread_if_busy(FrameEncoder *encoder, int64_t unfinished, Report *report) {
    if (unfinished < encoder->worker_count || encoder->worker_count == encoder->most_workers) {
        return STATUS_OK;
    }
    EncoderThread *worker = &encoder->workers[encoder->worker_count];
    *worker = (EncoderThread){.encoder = encoder};
    const Status status = start_worker(worker, report);
    if (status == STATUS_OK) {
        encoder->worker_count++;
    } else {
        free_worker(worker);
    }
    return status;
}

Status encoder_open(const EncoderOptions *options, FrameEncoder **encoder, Report *report) {
    if (options->folder) {
        TRY(folder_check_held(options->folder, report));
        TRY(folder_create(folder_file(options->folder, "frames").text, report));
    }
    *encoder = malloc(sizeof **encoder);
    if (!*encoder) {
        return report_out_of_memory(report);
    }
    **encoder = (FrameEncoder){.options = *options,
                               .most_workers = options->threads,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .queued = PTHREAD_COND_INITIALIZER,
                               .progressed = PTHREAD_COND_INITIALIZER,
                               .first_failed = INT64_MAX};
    return STATUS_OK;
}

// Leaves in `job` the one that last had its place in the queue, so that its memory is used again.
static void enqueue(FrameEncoder *encoder, EncoderJob *job) {
    pthread_mutex_lock(&encoder->lock);
    while (encoder->added - encoder->taken == QUEUE_LENGTH) {
        pthread_cond_wait(&encoder->progressed, &encoder->lock);
    }
    exchange(job, &encoder->queue[encoder->added++ % QUEUE_LENGTH]);
    pthread_cond_signal(&encoder->queued);
    pthread_mutex_unlock(&encoder->lock);
}

Status encoder_add(FrameEncoder *encoder, int64_t frame, RawFrame **raw, Report *report) {
    pthread_mutex_lock(&encoder->lock);
    const bool failed = encoder->first_failed < INT64_MAX;
    const int64_t unfinished = encoder->added - encoder->finished;
    pthread_mutex_unlock(&encoder->lock);
    if (failed) {
        return encoder_wait(encoder, report);
    }
    TRY(add_thread_if_busy(encoder, unfinished, report));
    EncoderJob job = {frame, *raw};
    enqueue(encoder, &job);
    *raw = job.raw ? job.raw : malloc(raw_frame_bytes(&encoder->options.scenario->view));
    return *raw ? STATUS_OK : report_out_of_memory(report);
}

Status encoder_wait(FrameEncoder *encoder, Report *report) {
    if (await_turn(encoder, encoder->added)) {
        return STATUS_OK;
    }
    report_move(&encoder->failure, report);
    return STATUS_FAILED;
}

void encoder_close(FrameEncoder *encoder) {
    if (!encoder) {
        return;
    }
    pthread_mutex_lock(&encoder->lock);
    encoder->closing = true;
    pthread_cond_broadcast(&encoder->queued);
    pthread_mutex_unlock(&encoder->lock);
    for (int k = 0; k < encoder->worker_count; k++) {
        pthread_join(encoder->workers[k].thread, NULL);
        free_worker(&encoder->workers[k]);
    }
    for (int k = 0; k < QUEUE_LENGTH; k++) {
        free(encoder->queue[k].raw);
    }
    report_free(&encoder->failure);
    free(encoder);
}
