// Drawing and encoding a 1080p frame on one core, beside libpng's default encoding of it.
#include <png.h>
#include <stdio.h>
#include <unistd.h>

#include "benchmarks.h"
#include "core/clock.h"
#include "core/pool.h"
#include "export/png.h"
#include "render/painter.h"

enum { WIDTH = 1920, HEIGHT = 1080, RGB = 3 };

// Reads the file back and compares it with the image. Then times libpng on the same pixels.
static Status check_and_encode(const char *path, const Image *image, png_bytep bytes,
                               double *seconds, Report *report) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    bool same =
        png_image_begin_read_from_file(&png, path) && png.width == WIDTH && png.height == HEIGHT;
    png.format = PNG_FORMAT_RGB;
    same = same && png_image_finish_read(&png, NULL, bytes, 0, NULL);
    for (size_t k = 0; k < (size_t)WIDTH * HEIGHT * RGB && same; k++) {
        same = bytes[k] == (uint8_t)(image->pixels[k / RGB] >> 8 * (RGB - 1 - k % RGB));
    }
    const double start = clock_seconds();
    same = same && png_image_write_to_file(&png, path, 0, bytes, 0, NULL);
    *seconds = clock_seconds() - start;
    png_image_free(&png);
    return same ? STATUS_OK : report_failure(report, "a frame's file does not hold its picture");
}

static Status compare(const Running *running, Painter *painter, const char *path, Pool *pool,
                      Report *report) {
    const View *view = &running->scenario->view;
    float *values = pool_allocate(pool, (size_t)WIDTH * HEIGHT, sizeof *values);
    png_bytep bytes = pool_allocate(pool, (size_t)WIDTH * HEIGHT, RGB);
    Image image = {WIDTH, HEIGHT, pool_allocate(pool, (size_t)WIDTH * HEIGHT, sizeof(uint32_t))};
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    const Frame frame = {view,   camera_of_frame(view, simulation_grid(running->simulation), 0),
                         values, view->range,
                         0,      false,
                         NULL};
    TRY(simulation_advance(running->simulation, INT32_MAX, report));
    TRY(camera_capture(&frame.camera, view, running->simulation, values, report));
    TRY(painter_draw(painter, &frame, &image, report)); // all frames of a film share its outlines
    const double start = clock_seconds();
    TRY(painter_draw(painter, &frame, &image, report));
    TRY(png_save(path, &image, report));
    const double ours = clock_seconds() - start;
    double theirs;
    TRY(check_and_encode(path, &image, bytes, &theirs, report));
    printf("%8.0f ms to draw and encode: %.0f%% of libpng's default encoding", 1e3 * ours,
           100 * ours / theirs);
    return STATUS_OK;
}

Status bench_frame(const Trial *trial, Report *report) {
    char path[] = P_tmpdir "/fdtd-bench-XXXXXX";
    const int file = mkstemp(path);
    if (file < 0) {
        return report_failure(report, "cannot create a file in " P_tmpdir);
    }
    Running running;
    Painter *painter = NULL;
    Pool pool = {0};
    Status status = trial_load(trial, &running, report);
    status = status ? status
                    : painter_create(running.scenario, simulation_grid(running.simulation),
                                     &painter, report);
    status = status ? status : compare(&running, painter, path, &pool, report);
    pool_free(&pool);
    painter_free(painter);
    trial_stop(&running);
    close(file);
    unlink(path);
    return status;
}
