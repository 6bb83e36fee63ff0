// A frame as bytes.
#include "api/handle.h"
#include "render/range.h"

enum { LEAST_SIDE = 16, MOST_SIDE = 8192 };

static Status paint_volume(Fdtd *fdtd, Frame frame, Image *volume, Image *image) {
    if (!fdtd->scenery) {
        TRY(scenery_create(fdtd->scenario, simulation_grid(fdtd->simulation), NULL, &fdtd->scenery,
                           fdtd->report));
    }
    TRY(scenery_capture(fdtd->scenery, &frame.camera, frame.view, fdtd->simulation, &frame.range,
                        volume, fdtd->report));
    frame.volume = volume;
    return painter_draw(fdtd->painter, &frame, image, fdtd->report);
}

static Status paint(Fdtd *fdtd, float *values, Image *image) {
    const Scenario *scenario = fdtd->scenario;
    const Grid *grid = simulation_grid(fdtd->simulation);
    if (!fdtd->painter) {
        TRY(painter_create(scenario, grid, &fdtd->painter, fdtd->report));
    }
    View view = scenario->view;
    view.size[AXIS_X] = image->width;
    view.size[AXIS_Y] = image->height;
    Frame frame = {.view = &view,
                   .camera = camera_of_frame(&view, grid, 0),
                   .values = values,
                   .range = view.range,
                   .time = (double)fdtd_steps_taken(fdtd) * grid->dt};
    if (view.projection == PROJECTION_PERSPECTIVE) {
        return paint_volume(fdtd, frame, &(Image){image->width, image->height, (void *)values},
                            image);
    }
    TRY(camera_capture(&frame.camera, &view, fdtd->simulation, values, fdtd->report));
    if (frame.range == 0) {
        frame.range = range_estimate(view.field, range_has_near_fields(scenario), values,
                                     (size_t)image->width * image->height);
    }
    return painter_draw(fdtd->painter, &frame, image, fdtd->report);
}

static Status draw(Fdtd *fdtd, int width, int height, uint8_t *pixels) {
    TRY(handle_require_run(fdtd));
    if (index_min(width, height) < LEAST_SIDE || index_max(width, height) > MOST_SIDE) {
        return report_error(fdtd->report, (Origin){0},
                            "fdtd_draw takes from %d to %d pixels a side, not %d x %d", LEAST_SIDE,
                            MOST_SIDE, width, height);
    }
    Image image = {0};
    TRY(image_create(width, height, &image, fdtd->report));
    const size_t count = (size_t)width * height;
    float *values = calloc(count, sizeof *values);
    const Status status = values ? paint(fdtd, values, &image) : report_out_of_memory(fdtd->report);
    for (size_t k = 0; k < count && status == STATUS_OK; k++) {
        pixels[3 * k] = (uint8_t)(image.pixels[k] >> 16);
        pixels[3 * k + 1] = (uint8_t)(image.pixels[k] >> 8);
        pixels[3 * k + 2] = (uint8_t)image.pixels[k];
    }
    free(values);
    image_free(&image);
    return status;
}

int fdtd_draw(Fdtd *fdtd, int width, int height, uint8_t *pixels) {
    locale_t callers = locale_enter();
    return locale_leave(callers, draw(fdtd, width, height, pixels));
}
