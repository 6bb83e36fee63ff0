#include "export/darkroom.h"

#include <pthread.h>

#include "core/host.h"
#include "export/png.h"
#include "render/painter.h"
#include "sim/host_memory.h"

enum { MAX_WORKERS = 16, QUEUE_LENGTH = 8 };

typedef struct {
    int64_t frame;
    Negative *negative;
} Order;

typedef struct {
    Darkroom *darkroom;
    pthread_t thread;
    Order order;
    Painter *painter;
    float *values;
    Image image;
} Worker;

// Orders are numbered as they come, and the next free worker takes the oldest.
struct Darkroom {
    DarkroomOptions options;
    Worker workers[MAX_WORKERS];
    int worker_count, most_workers;

    pthread_mutex_t lock;      // of all that follows
    pthread_cond_t queued;     // `added` or `closing` has changed
    pthread_cond_t progressed; // `taken` or `finished` has
    Order queue[QUEUE_LENGTH]; // order n waits at n % QUEUE_LENGTH
    int64_t added, taken, finished;
    bool closing;
    int64_t first_failed; // INT64_MAX while no order has
    Report failure;       // of that order
};

// A worker has a negative, its floats, the image, the overlay, and two layers of shapes.
static double worker_bytes(const View *view) {
    return (double)negative_bytes(view) + 20 * (double)negative_pixels(view);
}

double darkroom_memory(const View *view) {
    return QUEUE_LENGTH * (double)negative_bytes(view) + worker_bytes(view);
}

int darkroom_threads(const View *view, int wanted, double spare_bytes) {
    const double fitting = 1 + spare_bytes / (worker_bytes(view) + host_stack_bytes());
    return (int)fmin(fmin(wanted > 0 ? wanted : host_threads(), MAX_WORKERS), fitting);
}

static void exchange(Order *a, Order *b) {
    const Order held = *a;
    *a = *b;
    *b = held;
}

static Status draw(Worker *worker, Report *report) {
    const DarkroomOptions *options = &worker->darkroom->options;
    const View *view = &options->scenario->view;
    const Order *order = &worker->order;
    negative_widen(order->negative, view, worker->values);
    const Frame frame = {.view = view,
                         .camera = camera_of_frame(view, options->grid, order->frame),
                         .values = worker->values,
                         .range = options->range,
                         .time = order->negative->time};
    TRY(painter_draw(worker->painter, &frame, &worker->image, report));
    if (!options->folder) {
        return STATUS_OK;
    }
    TRY(folder_check_held(options->folder, report));
    return png_save(folder_frame(options->folder, order->frame).text, &worker->image, report);
}

// Waits for all earlier orders. False if one of them failed.
static bool await_turn(Darkroom *darkroom, int64_t number) {
    pthread_mutex_lock(&darkroom->lock);
    while (darkroom->finished < number) {
        pthread_cond_wait(&darkroom->progressed, &darkroom->lock);
    }
    const bool sound = darkroom->first_failed > number;
    pthread_mutex_unlock(&darkroom->lock);
    return sound;
}

// The number of the order that the worker now holds, or -1 when no more will come.
static int64_t take_order(Darkroom *darkroom, Worker *worker) {
    pthread_mutex_lock(&darkroom->lock);
    while (darkroom->taken == darkroom->added && !darkroom->closing) {
        pthread_cond_wait(&darkroom->queued, &darkroom->lock);
    }
    const int64_t number = darkroom->taken < darkroom->added ? darkroom->taken++ : -1;
    if (number >= 0) {
        exchange(&worker->order, &darkroom->queue[number % QUEUE_LENGTH]);
        pthread_cond_broadcast(&darkroom->progressed);
    }
    pthread_mutex_unlock(&darkroom->lock);
    return number;
}

static void finish_order(Darkroom *darkroom, int64_t number, Status status, Report *report) {
    pthread_mutex_lock(&darkroom->lock);
    if (status != STATUS_OK && number < darkroom->first_failed) {
        darkroom->first_failed = number;
        report_free(&darkroom->failure);
        report_move(report, &darkroom->failure);
    }
    darkroom->finished++;
    pthread_cond_broadcast(&darkroom->progressed);
    pthread_mutex_unlock(&darkroom->lock);
}

// PNG files are finished in any order, and a video's frames in turn.
static void *work(void *argument) {
    Worker *worker = argument;
    Darkroom *darkroom = worker->darkroom;
    Video *video = darkroom->options.video;
    for (int64_t number; (number = take_order(darkroom, worker)) >= 0;) {
        Report report = {0};
        Status status = draw(worker, &report);
        if (video && await_turn(darkroom, number) && status == STATUS_OK) {
            status = video_add(video, &worker->image, &report);
        }
        finish_order(darkroom, number, status, &report);
        report_free(&report);
    }
    return NULL;
}

static Status start_worker(Worker *worker, Report *report) {
    const DarkroomOptions *options = &worker->darkroom->options;
    const View *view = &options->scenario->view;
    TRY(image_create((int)view->size[AXIS_X], (int)view->size[AXIS_Y], &worker->image, report));
    TRY(painter_create(options->scenario, options->grid, &worker->painter, report));
    worker->values = calloc(negative_pixels(view), sizeof *worker->values);
    return worker->values && pthread_create(&worker->thread, NULL, work, worker) == 0
               ? STATUS_OK
               : report_out_of_memory(report);
}

static void free_worker(Worker *worker) {
    painter_free(worker->painter);
    image_free(&worker->image);
    free(worker->values);
    free(worker->order.negative);
}

// Each worker holds several pictures, so one is added only when all are busy.
static Status staff(Darkroom *darkroom, int64_t unfinished, Report *report) {
    if (unfinished < darkroom->worker_count || darkroom->worker_count == darkroom->most_workers) {
        return STATUS_OK;
    }
    Worker *worker = &darkroom->workers[darkroom->worker_count];
    *worker = (Worker){.darkroom = darkroom};
    const Status status = start_worker(worker, report);
    if (status == STATUS_OK) {
        darkroom->worker_count++;
    } else {
        free_worker(worker);
    }
    return status;
}

Status darkroom_open(const DarkroomOptions *options, Darkroom **darkroom, Report *report) {
    if (options->folder) {
        TRY(folder_check_held(options->folder, report));
        TRY(folder_create(folder_file(options->folder, "frames").text, report));
    }
    *darkroom = malloc(sizeof **darkroom);
    if (!*darkroom) {
        return report_out_of_memory(report);
    }
    **darkroom = (Darkroom){.options = *options,
                            .most_workers = options->threads,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .queued = PTHREAD_COND_INITIALIZER,
                            .progressed = PTHREAD_COND_INITIALIZER,
                            .first_failed = INT64_MAX};
    return STATUS_OK;
}

// Leaves in `order` the one that last had its place in the queue.
static void enqueue(Darkroom *darkroom, Order *order) {
    pthread_mutex_lock(&darkroom->lock);
    while (darkroom->added - darkroom->taken == QUEUE_LENGTH) {
        pthread_cond_wait(&darkroom->progressed, &darkroom->lock);
    }
    exchange(order, &darkroom->queue[darkroom->added++ % QUEUE_LENGTH]);
    pthread_cond_signal(&darkroom->queued);
    pthread_mutex_unlock(&darkroom->lock);
}

Status darkroom_add(Darkroom *darkroom, int64_t frame, Negative **negative, Report *report) {
    pthread_mutex_lock(&darkroom->lock);
    const bool failed = darkroom->first_failed < INT64_MAX;
    const int64_t unfinished = darkroom->added - darkroom->finished;
    pthread_mutex_unlock(&darkroom->lock);
    if (failed) {
        return darkroom_wait(darkroom, report);
    }
    TRY(staff(darkroom, unfinished, report));
    Order order = {frame, *negative};
    enqueue(darkroom, &order);
    *negative =
        order.negative ? order.negative : malloc(negative_bytes(&darkroom->options.scenario->view));
    return *negative ? STATUS_OK : report_out_of_memory(report);
}

Status darkroom_wait(Darkroom *darkroom, Report *report) {
    if (await_turn(darkroom, darkroom->added)) {
        return STATUS_OK;
    }
    report_move(&darkroom->failure, report);
    return STATUS_FAILED;
}

void darkroom_close(Darkroom *darkroom) {
    if (!darkroom) {
        return;
    }
    pthread_mutex_lock(&darkroom->lock);
    darkroom->closing = true;
    pthread_cond_broadcast(&darkroom->queued);
    pthread_mutex_unlock(&darkroom->lock);
    for (int k = 0; k < darkroom->worker_count; k++) {
        pthread_join(darkroom->workers[k].thread, NULL);
        free_worker(&darkroom->workers[k]);
    }
    for (int k = 0; k < QUEUE_LENGTH; k++) {
        free(darkroom->queue[k].negative);
    }
    report_free(&darkroom->failure);
    free(darkroom);
}
