#include "export/darkroom.h"

#include <omp.h>
#include <pthread.h>

#include "export/png.h"
#include "render/painter.h"
#include "render/range.h"

enum { MAX_WORKERS = 16 };

// Between pthread_create and pthread_join, all of it belongs to the worker's thread.
typedef struct {
    const DarkroomOptions *options;
    Painter *painter;
    float *values;
    Image image;
    Frame frame;
    int64_t number;
    Status status;
    Report report;
    pthread_t thread;
    bool busy;
} Worker;

// The workers take frames in turn, and are collected in turn, so the video gets them in order.
struct Darkroom {
    DarkroomOptions options;
    Worker workers[MAX_WORKERS];
    int worker_count, next;
};

typedef union {
    float value;
    uint32_t bits;
} FloatBits;

// The upper 16 bits, rounded.
static uint16_t narrowed(float value) {
    const FloatBits pixel = {.value = isnan(value) ? NAN : value};
    return (uint16_t)((pixel.bits + 0x8000) >> 16);
}

static float widened(uint16_t bits) {
    return (FloatBits){.bits = (uint32_t)bits << 16}.value;
}

size_t negative_pixels(const View *view) {
    return (size_t)(view->size[AXIS_X] * view->size[AXIS_Y]);
}

size_t negative_bytes(const View *view) {
    return sizeof(Negative) + negative_pixels(view) * sizeof(uint16_t);
}

void negative_fill(Negative *negative, const Scenario *scenario, const float *values, double time) {
    const View *view = &scenario->view;
    const size_t count = negative_pixels(view);
    negative->time = time;
    negative->range = view->range > 0 ? view->range
                                      : range_estimate(view->field, range_has_near_fields(scenario),
                                                       values, count);
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        negative->values[k] = narrowed(values[k]);
    }
}

static void *work(void *argument) {
    Worker *worker = argument;
    const Folder *folder = worker->options->folder;
    worker->status = painter_draw(worker->painter, &worker->frame, &worker->image, &worker->report);
    if (worker->status == STATUS_OK && folder) {
        worker->status =
            png_save(folder_frame(folder, worker->number).text, &worker->image, &worker->report);
    }
    return NULL;
}

static Status equip(Worker *worker, const DarkroomOptions *options, Report *report) {
    const View *view = &options->scenario->view;
    worker->options = options;
    worker->values = calloc(negative_pixels(view), sizeof *worker->values);
    if (!worker->values) {
        return report_out_of_memory(report);
    }
    TRY(image_create((int)view->size[AXIS_X], (int)view->size[AXIS_Y], &worker->image, report));
    return painter_create(options->scenario, options->grid, &worker->painter, report);
}

static Status collect(Worker *worker, Report *report) {
    if (!worker->busy) {
        return STATUS_OK;
    }
    pthread_join(worker->thread, NULL);
    worker->busy = false;
    report_move(&worker->report, report);
    TRY(worker->status);
    Video *video = worker->options->video;
    return video ? video_add(video, &worker->image, report) : STATUS_OK;
}

Status darkroom_open(const DarkroomOptions *options, Darkroom **darkroom, Report *report) {
    if (options->folder) {
        TRY(folder_create(folder_file(options->folder, "frames").text, report));
    }
    *darkroom = calloc(1, sizeof **darkroom);
    if (!*darkroom) {
        return report_out_of_memory(report);
    }
    (*darkroom)->options = *options;
    (*darkroom)->worker_count =
        (int)index_min(options->threads > 0 ? options->threads : omp_get_num_procs(), MAX_WORKERS);
    return STATUS_OK;
}

Status darkroom_add(Darkroom *darkroom, int64_t frame, const Negative *negative, Report *report) {
    const DarkroomOptions *options = &darkroom->options;
    const View *view = &options->scenario->view;
    Worker *worker = &darkroom->workers[darkroom->next];
    darkroom->next = (darkroom->next + 1) % darkroom->worker_count;
    TRY(worker->painter ? collect(worker, report) : equip(worker, options, report));

    const size_t count = negative_pixels(view);
    float *values = worker->values;
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        values[k] = widened(negative->values[k]);
    }
    worker->number = frame;
    worker->frame = (Frame){.view = view,
                            .camera = camera_of_frame(view, options->grid, frame),
                            .values = worker->values,
                            .range = options->range,
                            .time = negative->time};
    worker->busy = pthread_create(&worker->thread, NULL, work, worker) == 0;
    return worker->busy ? STATUS_OK : report_out_of_memory(report);
}

Status darkroom_wait(Darkroom *darkroom, Report *report) {
    for (int k = 0; k < darkroom->worker_count; k++) {
        TRY(collect(&darkroom->workers[(darkroom->next + k) % darkroom->worker_count], report));
    }
    return STATUS_OK;
}

void darkroom_close(Darkroom *darkroom) {
    for (int k = 0; darkroom && k < darkroom->worker_count; k++) {
        Worker *worker = &darkroom->workers[k];
        if (worker->busy) {
            pthread_join(worker->thread, NULL);
        }
        painter_free(worker->painter);
        image_free(&worker->image);
        report_free(&worker->report);
        free(worker->values);
    }
    free(darkroom);
}
