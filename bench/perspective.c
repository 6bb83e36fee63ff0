// A picture in perspective of a running wave, from the fields to the pixels in the host's memory.
#include <stdio.h>

#include "benchmarks.h"
#include "core/clock.h"
#include "render/painter.h"
#include "render/scenery.h"

enum { PICTURES = 15, LEAST_CHANGE = 16 };
static const double TURN = 0.1, STEPS_A_CELL = 2.5, LEAST_LIT_SHARE = 0.02;

typedef struct {
    Scenery *scenery;
    Painter *painter;
    Image dark, lit, frame;
} Pictures;

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The share of the pixels whose red or blue the waves have changed.
static double lit_share(const Pictures *pictures) {
    const size_t count = (size_t)pictures->lit.width * (size_t)pictures->lit.height;
    size_t lit = 0;
    for (size_t k = 0; k < count; k++) {
        const int dark = (int)(pictures->dark.pixels[k] & 0xFFFFFF);
        const int now = (int)(pictures->lit.pixels[k] & 0xFFFFFF);
        lit += abs((now >> 16) - (dark >> 16)) + abs((now & 255) - (dark & 255)) >= LEAST_CHANGE;
    }
    return (double)lit / (double)count;
}

// The camera turns from one picture to the next, and ends where it saw the scene at rest.
static Status measure(const Trial *trial, const Running *running, Pictures *pictures,
                      Report *report) {
    const View *view = &running->scenario->view;
    Simulation *simulation = running->simulation;
    Frame frame = {view, camera_of_frame(view, simulation_grid(simulation), 0),
                   .volume = &pictures->lit};
    TRY(scenery_capture(pictures->scenery, &frame.camera, view, simulation, &frame.range,
                        &pictures->dark, report));
    TRY(simulation_advance(simulation, (int64_t)(STEPS_A_CELL * (double)trial->cells), report));
    double rays[PICTURES], legends[PICTURES];
    for (int k = 0; k < PICTURES; k++) {
        frame.camera.orbit.azimuth = view->azimuth + TURN * (PICTURES - 1 - k);
        const double start = clock_seconds();
        TRY(scenery_capture(pictures->scenery, &frame.camera, view, simulation, &frame.range,
                            &pictures->lit, report));
        rays[k] = clock_seconds() - start;
        TRY(painter_draw(pictures->painter, &frame, &pictures->frame, report));
        legends[k] = clock_seconds() - start - rays[k];
    }
    qsort(rays, PICTURES, sizeof *rays, compare_seconds);
    qsort(legends, PICTURES, sizeof *legends, compare_seconds);
    printf("%8.1f ms for %dp of %d³, and %.1f ms for its legend; waves light %.0f%% of it",
           1e3 * rays[PICTURES / 2], frame.camera.height, (int)trial->cells,
           1e3 * legends[PICTURES / 2], 100 * lit_share(pictures));
    return lit_share(pictures) >= LEAST_LIT_SHARE
               ? STATUS_OK
               : report_failure(report, "a picture in perspective shows no waves");
}

static Status prepare(const Running *running, Pictures *pictures, Report *report) {
    const Grid *grid = simulation_grid(running->simulation);
    const int64_t *size = running->scenario->view.size;
    Image *const images[] = {&pictures->dark, &pictures->lit, &pictures->frame};
    for (size_t k = 0; k < COUNT_OF(images); k++) {
        TRY(image_create((int)size[AXIS_X], (int)size[AXIS_Y], images[k], report));
    }
    TRY(painter_create(running->scenario, grid, &pictures->painter, report));
    return scenery_create(running->scenario, grid, NULL, &pictures->scenery, report);
}

Status bench_perspective(const Trial *trial, Report *report) {
    Running running;
    Pictures pictures = {0};
    Status status = trial_load(trial, &running, report);
    status = status ? status : prepare(&running, &pictures, report);
    status = status ? status : measure(trial, &running, &pictures, report);
    scenery_free(pictures.scenery);
    painter_free(pictures.painter);
    image_free(&pictures.dark);
    image_free(&pictures.lit);
    image_free(&pictures.frame);
    trial_stop(&running);
    return status;
}
