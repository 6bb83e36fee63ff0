// Lays the window out: the frame, the plots to its right, the status line below, panels on top.
#include "viewer/gui_state.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/clock.h"
#include "render/layout.h"
#include "render/palette.h"

// In units.
static const double STATUS_HEIGHT = 28, PLOTS_WIDTH = 340;
static const double PLOTS_REDRAW_SECONDS = 0.05, SLOW_FRAME_SECONDS = 0.04, REST_SECONDS = 0.15;

void compose_arrange(Gui *gui) {
    WindowImages *images = &gui->images;
    View *view = &gui->controls.view;
    screen_size(&gui->screen, &images->width, &images->height);
    images->unit = layout_unit(images->width, images->height);
    toolbar_arrange(gui, images->width);
    images->height -= gui->toolbar.height;
    const bool plots = !gui->hide_plots && sidebar_plot_count(gui) > 0;
    const double plots_width = plots ? fmin(PLOTS_WIDTH * images->unit, 0.4 * images->width) : 0;
    view->size[AXIS_X] = images->width - lround(plots_width);
    view->size[AXIS_Y] = images->height - lround(STATUS_HEIGHT * images->unit);
    navigator_update(&gui->navigator, view, &gui->grid);
}

void window_images_free(WindowImages *images) {
    image_free(&images->whole);
    image_free(&images->frame);
    image_free(&images->plots);
    image_free(&images->enlarged);
    painter_free(images->painter);
    scene_assign(&images->painted, NULL);
    LIST_FREE(&images->resampled);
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

static Status update_painter(Gui *gui, Report *report) {
    WindowImages *images = &gui->images;
    if (images->painter && images->painted == gui->editor.scene &&
        grids_equal(painter_grid(images->painter), &gui->grid)) {
        return STATUS_OK;
    }
    painter_free(images->painter);
    scene_assign(&images->painted, gui->editor.scene);
    return painter_create(gui_scenario(gui), &gui->grid, &images->painter, report);
}

// Where drawing the outlines is slow, they are drawn afresh only once the camera stops.
static Status paint(WindowImages *images, Frame *frame, Report *report) {
    const double start = clock_seconds();
    if (!camera_equal(&frame->camera, &images->camera)) {
        images->outlines_stale = true;
        images->camera = frame->camera;
        images->camera_time = start;
    }
    const bool resting = start - images->camera_time > REST_SECONDS;
    frame->draft =
        images->outline_seconds > SLOW_FRAME_SECONDS && !resting && frame->view->spin == 0;
    TRY(painter_draw(images->painter, frame, &images->frame, report));
    if (images->outlines_stale && !frame->draft) {
        images->outline_seconds = clock_seconds() - start;
        images->outlines_stale = false;
    }
    return STATUS_OK;
}

// Until a picture for the current camera arrives, the last one is resampled. Only
// a spinning camera, which is always ahead, and one that sees more than a slice, wait for its
// pictures.
static Status draw_frame(Gui *gui, Camera *camera, Report *report) {
    WindowImages *images = &gui->images;
    const FieldPicture *picture = gui->updates.picture;
    View view = gui->controls.view;
    view.field = picture->values.items ? picture->field : view.field;
    Frame frame = {.view = &view,
                   .camera = gui->navigator.camera,
                   .values = picture->values.items,
                   .range = gui_range(gui),
                   .time = picture->time};
    const bool is_colored = picture->camera.projection == PROJECTION_PERSPECTIVE;
    const bool waits = view.spin != 0 || frame.camera.projection != PROJECTION_SLICE || is_colored;
    if (waits && picture->camera.width == frame.camera.width &&
        picture->camera.height == frame.camera.height) {
        frame.camera = picture->camera;
    }
    *camera = frame.camera;
    // The scene and the picture's grid may not belong together until the example runs.
    if (gui->toolbar.opening) {
        return resize(&images->frame, camera->width, camera->height, report);
    }
    if (camera->projection == PROJECTION_PERSPECTIVE) {
        frame.volume = is_colored ? &picture->volume : NULL;
        frame.range = picture->range;
    } else if (!camera_equal(camera, &picture->camera)) {
        if (!LIST_RESERVE(&images->resampled, (size_t)camera->width * (size_t)camera->height)) {
            return report_out_of_memory(report);
        }
        camera_resample(&picture->camera, picture->values.items, camera, images->resampled.items);
        frame.values = images->resampled.items;
    }
    TRY(update_painter(gui, report));
    TRY(resize(&images->frame, camera->width, camera->height, report));
    TRY(paint(images, &frame, report));
    paste(&images->frame, 0, &images->whole);
    return STATUS_OK;
}

static Status draw_plots(Gui *gui, const Theme *theme, Report *report) {
    WindowImages *images = &gui->images;
    const int width = images->width - images->frame.width, height = images->frame.height;
    const double now = clock_seconds();
    if (width == 0) {
        return STATUS_OK;
    }
    if (width != images->plots.width || height != images->plots.height ||
        images->frame.width != images->enlarged.width ||
        (images->plots_stale && now >= images->plots_due)) {
        TRY(resize(&images->plots, width, height, report));
        TRY(resize(&images->enlarged, images->frame.width, height, report));
        TRY(sidebar_draw(gui, theme, report));
        images->plots_stale = false;
        images->plots_due = now + fmax(PLOTS_REDRAW_SECONDS, 5 * (clock_seconds() - now));
    }
    paste(&images->plots, images->frame.width, &images->whole);
    if (sidebar_covers_field(gui)) {
        paste(&images->enlarged, 0, &images->whole);
    }
    return STATUS_OK;
}

static void draw_probes(const Gui *gui, const Drawing *drawing) {
    for (size_t k = 0; k < gui->controls.probes.count && !sidebar_covers_field(gui); k++) {
        const ProbePlace *probe = &gui->controls.probes.items[k];
        char name[16];
        snprintf(name, sizeof name, "P%d", probe->number);
        if (drawing->camera->projection != PROJECTION_THREE_SLICES &&
            camera_project(drawing->camera, probe->position).x < drawing->camera->width) {
            draw_probe(drawing, probe->position, drawing->theme->series[probe_color(probe)], name);
        }
    }
}

static void draw_handle(const Gui *gui, const Drawing *drawing) {
    const bool idle = gui->mouse.gesture == GESTURE_NONE &&
                      gui->toolbar.tools.tool == TOOL_EXPLORE && !gui->toolbar.menu &&
                      !gui->toolbar.dialog.kind && !sliders_hold_mouse(gui);
    const Handle handle = idle ? mouse_handle_below(gui) : (Handle){0};
    if (gui->toolbar.tools.tool != TOOL_SELECT) {
        screen_show_hand(&gui->screen, handle.kind || gui->mouse.gesture == GESTURE_MOVE);
    }
    if (handle.shape && gui->controls.view.overlay) {
        draw_highlight(drawing, handle.shape);
    }
}

Status compose_window(Gui *gui, Report *report) {
    WindowImages *images = &gui->images;
    const Theme *theme = palette_theme(&gui->controls.view);
    Camera camera;
    TRY(resize(&images->whole, images->width, images->height, report));
    TRY(draw_frame(gui, &camera, report));
    TRY(gui->toolbar.opening ? STATUS_OK : draw_plots(gui, theme, report));
    TRY(toolbar_draw(gui, theme, report));

    Drawing drawing = {
        canvas_open(&images->whole), gui_scenario(gui), &gui->grid, &camera, theme, images->unit};
    draw_probes(gui, &drawing);
    TRY(canvas_close(drawing.canvas, report));
    // Screenshots and videos hold what has been drawn so far.
    capture_serve(gui, &(Image){images->width, camera.height, images->whole.pixels});

    drawing.canvas = canvas_open(&images->whole);
    const Rect area = {0, 0, images->width, camera.height};
    draw_handle(gui, &drawing);
    tools_draw(gui, &drawing);
    status_line_draw(gui, &drawing,
                     (Rect){0, area.height, area.width, images->height - area.height});
    sliders_draw(gui, &drawing);
    dialog_draw(gui, &drawing);
    panels_draw(gui, &drawing, (Rect){0, 0, camera.width, camera.height});
    menu_draw(gui, &drawing);
    if (gui->help) {
        help_draw(&drawing, area);
    }
    return canvas_close(drawing.canvas, report);
}
