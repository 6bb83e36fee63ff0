// Lays the window out: the frame, the plots to its right, the status line below, panels on top.
#include "viewer/lab_state.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/clock.h"
#include "render/layout.h"
#include "render/palette.h"

// In units.
static const double STATUS_HEIGHT = 28, PLOTS_WIDTH = 340;
static const double PLOTS_REDRAW_SECONDS = 0.05, SLOW_FRAME_SECONDS = 0.04, REST_SECONDS = 0.15;

void compose_arrange(Lab *lab) {
    Easel *easel = &lab->easel;
    View *view = &lab->wishes.view;
    screen_size(&lab->screen, &easel->width, &easel->height);
    easel->unit = layout_unit(easel->width, easel->height);
    const bool plots = !lab->hide_plots && sidebar_plot_count(lab) > 0;
    const double plots_width = plots ? fmin(PLOTS_WIDTH * easel->unit, 0.4 * easel->width) : 0;
    view->size[AXIS_X] = easel->width - lround(plots_width);
    view->size[AXIS_Y] = easel->height - lround(STATUS_HEIGHT * easel->unit);
    navigator_update(&lab->navigator, view, &lab->grid);
}

void easel_free(Easel *easel) {
    image_free(&easel->whole);
    image_free(&easel->frame);
    image_free(&easel->plots);
    painter_free(easel->painter);
    scene_assign(&easel->painted, NULL);
    LIST_FREE(&easel->resampled);
}

static Status resize(Image *image, int width, int height, Report *report) {
    if (image->width == width && image->height == height) {
        return STATUS_OK;
    }
    image_free(image);
    return image_create(width, height, image, report);
}

static void paste(const Image *part, int x, const Image *whole) {
    for (size_t row = 0; row < (size_t)part->height; row++) {
        memcpy(whole->pixels + row * whole->width + x, part->pixels + row * part->width,
               part->width * sizeof *part->pixels);
    }
}

static bool grids_look_alike(const Grid *a, const Grid *b) {
    bool alike = a->polarization == b->polarization;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        alike &= grid_domain_cells(a, axis) == grid_domain_cells(b, axis) &&
                 a->from[axis] == b->from[axis] && a->to[axis] == b->to[axis] &&
                 a->boundary[axis][SIDE_LOW] == b->boundary[axis][SIDE_LOW] &&
                 a->boundary[axis][SIDE_HIGH] == b->boundary[axis][SIDE_HIGH];
    }
    return alike;
}

static Status update_painter(Lab *lab, Report *report) {
    Easel *easel = &lab->easel;
    if (easel->painted == lab->editor.scene && grids_look_alike(&easel->painted_grid, &lab->grid)) {
        return STATUS_OK;
    }
    painter_free(easel->painter);
    scene_assign(&easel->painted, lab->editor.scene);
    easel->painted_grid = lab->grid;
    return painter_create(lab_scenario(lab), &lab->grid, &easel->painter, report);
}

// Where drawing the outlines is slow, they are drawn afresh only once the camera rests.
static Status paint(Easel *easel, Frame *frame, Report *report) {
    const double start = clock_seconds();
    if (!camera_equal(&frame->camera, &easel->camera)) {
        easel->outlines_stale = true;
        easel->camera = frame->camera;
        easel->camera_time = start;
    }
    const bool resting = start - easel->camera_time > REST_SECONDS;
    frame->hurried =
        easel->outline_seconds > SLOW_FRAME_SECONDS && !resting && frame->view->spin == 0;
    TRY(painter_draw(easel->painter, frame, &easel->frame, report));
    if (easel->outlines_stale && !frame->hurried) {
        easel->outline_seconds = clock_seconds() - start;
        easel->outlines_stale = false;
    }
    return STATUS_OK;
}

// The camera answers at once: until its own shot arrives, it is given the last one, stretched. Only
// a spinning camera, which is always ahead, waits for its shots.
static Status draw_frame(Lab *lab, Camera *camera, Report *report) {
    Easel *easel = &lab->easel;
    const Shot *shot = lab->news.shot;
    View view = lab->wishes.view;
    view.field = shot->values.items ? shot->field : view.field;
    Frame frame = {.view = &view,
                   .camera = lab->navigator.camera,
                   .values = shot->values.items,
                   .range = lab_range(lab),
                   .time = shot->time};
    if (view.spin != 0 && shot->camera.width == frame.camera.width &&
        shot->camera.height == frame.camera.height) {
        frame.camera = shot->camera;
    }
    *camera = frame.camera;
    if (!camera_equal(camera, &shot->camera)) {
        if (!LIST_RESERVE(&easel->resampled, (size_t)camera->width * (size_t)camera->height)) {
            return report_out_of_memory(report);
        }
        camera_resample(&shot->camera, shot->values.items, camera, easel->resampled.items);
        frame.values = easel->resampled.items;
    }
    TRY(update_painter(lab, report));
    TRY(resize(&easel->frame, camera->width, camera->height, report));
    TRY(paint(easel, &frame, report));
    paste(&easel->frame, 0, &easel->whole);
    return STATUS_OK;
}

static Status draw_plots(Lab *lab, const Theme *theme, Report *report) {
    Easel *easel = &lab->easel;
    const int width = easel->width - easel->frame.width, height = easel->frame.height;
    const double now = clock_seconds();
    if (width == 0) {
        return STATUS_OK;
    }
    if (width != easel->plots.width || height != easel->plots.height ||
        (easel->plots_stale && now >= easel->plots_due)) {
        TRY(resize(&easel->plots, width, height, report));
        TRY(sidebar_draw(lab, theme, report));
        easel->plots_stale = false;
        easel->plots_due = now + fmax(PLOTS_REDRAW_SECONDS, 5 * (clock_seconds() - now));
    }
    paste(&easel->plots, easel->frame.width, &easel->whole);
    return STATUS_OK;
}

static void draw_probes(const Lab *lab, const Stage *stage) {
    for (size_t k = 0; k < lab->wishes.probes.count; k++) {
        const ProbePlace *probe = &lab->wishes.probes.items[k];
        char name[16];
        snprintf(name, sizeof name, "P%d", probe->number);
        if (camera_project(stage->camera, probe->position).x < stage->camera->width) {
            stage_draw_probe(stage, probe->position, stage->theme->series[probe_color(probe)],
                             name);
        }
    }
}

static void draw_handle(const Lab *lab, const Stage *stage) {
    const bool idle = lab->mouse.gesture == GESTURE_NONE;
    const Handle handle = idle ? mouse_handle_below(lab) : (Handle){0};
    screen_show_hand(&lab->screen, handle.kind || lab->mouse.gesture == GESTURE_MOVE);
    if (handle.shape && lab->wishes.view.overlay) {
        stage_highlight_shape(stage, handle.shape);
    }
}

Status compose_window(Lab *lab, Report *report) {
    Easel *easel = &lab->easel;
    const Theme *theme = palette_theme(&lab->wishes.view);
    Camera camera;
    TRY(resize(&easel->whole, easel->width, easel->height, report));
    TRY(draw_frame(lab, &camera, report));
    TRY(draw_plots(lab, theme, report));

    Stage stage = {
        canvas_open(&easel->whole), lab_scenario(lab), &lab->grid, &camera, theme, easel->unit};
    draw_probes(lab, &stage);
    TRY(canvas_close(stage.canvas, report));
    // Screenshots and videos hold what has been drawn so far.
    capture_serve(lab, &(Image){easel->width, camera.height, easel->whole.pixels});

    stage.canvas = canvas_open(&easel->whole);
    const Rect area = {0, 0, easel->width, camera.height};
    draw_handle(lab, &stage);
    status_line_draw(lab, &stage, (Rect){0, area.height, area.width, easel->height - area.height});
    panels_draw(lab, &stage, (Rect){0, 0, camera.width, camera.height});
    if (lab->help) {
        help_draw(&stage, area);
    }
    return canvas_close(stage.canvas, report);
}
