#include "render/painter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/format.h"
#include "render/layout.h"
#include "render/legend.h"

struct Painter {
    const Scenario *scenario;
    Grid grid;
    Tint *tints; // one for each material
    Pool pool;   // holds those, and the grid's lines

    Palette palette; // its theme is NULL until the first frame
    View palette_view;

    cairo_surface_t *overlay; // all that stays the same while the camera stands still
    Camera overlay_camera;
};

Status painter_create(const Scenario *scenario, const Grid *grid, Painter **painter,
                      Report *report) {
    Pool pool = {0};
    const Grid copy = grid_copy(grid, &pool);
    Tint *tints = pool_allocate(&pool, scenario->material_count, sizeof *tints);
    *painter = pool.failed ? NULL : malloc(sizeof **painter);
    if (!*painter) {
        pool_free(&pool);
        return report_out_of_memory(report);
    }
    **painter = (Painter){.scenario = scenario, .grid = copy, .tints = tints, .pool = pool};
    return STATUS_OK;
}

static void drop_overlay(Painter *painter) {
    cairo_surface_destroy(painter->overlay);
    painter->overlay = NULL;
}

void painter_free(Painter *painter) {
    if (painter) {
        drop_overlay(painter);
        pool_free(&painter->pool);
        free(painter);
    }
}

const Grid *painter_grid(const Painter *painter) {
    return &painter->grid;
}

static void update_palette(Painter *painter, const View *view) {
    const View *old = &painter->palette_view;
    if (!painter->palette.theme || view->field != old->field || view->scale != old->scale ||
        view->colormap != old->colormap) {
        palette_build(view, &painter->palette);
        painter->palette_view = *view;
        drop_overlay(painter);
    }
}

// A perfect conductor holds no field, so it is opaque. Other tints grow with ε μ.
static Tint tint_of(const Material *material, const Theme *theme) {
    if (material->perfect_conductor) {
        return (Tint){0x8791A0, 1};
    }
    const bool reacts = material->response_count > 0 || material->conductivity > 0 ||
                        material->sheet_resistance > 0;
    const double density = fabs(log(material->epsilon * material->mu)) + reacts;
    return (Tint){theme->ink, fmin(0.09 * density, 0.16)};
}

static Drawing drawing_of(const Painter *painter, const Camera *camera, cairo_t *canvas) {
    return (Drawing){canvas, painter->scenario,      &painter->grid,
                     camera, painter->palette.theme, layout_unit(camera->width, camera->height)};
}

static Status update_overlay(Painter *painter, const Camera *camera, Report *report) {
    if (painter->overlay && camera_equal(camera, &painter->overlay_camera)) {
        return STATUS_OK;
    }
    const Camera *old = &painter->overlay_camera;
    if (!painter->overlay || camera->width != old->width || camera->height != old->height) {
        drop_overlay(painter);
        painter->overlay =
            cairo_image_surface_create(CAIRO_FORMAT_ARGB32, camera->width, camera->height);
    }
    painter->overlay_camera = *camera;
    const Drawing drawing = drawing_of(painter, camera, cairo_create(painter->overlay));
    const Scenario *scenario = painter->scenario;
    cairo_set_operator(drawing.canvas, CAIRO_OPERATOR_CLEAR);
    cairo_paint(drawing.canvas);
    cairo_set_operator(drawing.canvas, CAIRO_OPERATOR_OVER);
    for (size_t k = 0; k < scenario->material_count; k++) {
        const bool clear = k == scenario->domain.background;
        painter->tints[k] = clear ? (Tint){0} : tint_of(&scenario->materials[k], drawing.theme);
    }
    const bool drawn = draw_shapes(&drawing, painter->tints);
    draw_large_cells(&drawing);
    draw_wires(&drawing);
    draw_sides(&drawing);
    draw_monitors(&drawing);
    draw_sources(&drawing, false);
    TRY(canvas_close(drawing.canvas, report));
    return drawn ? STATUS_OK : report_out_of_memory(report);
}

static void paint_overlay(const Painter *painter, const Drawing *drawing) {
    const Camera *old = &painter->overlay_camera, *camera = drawing->camera;
    const Spot middle = camera_spot(camera, old->center);
    cairo_t *canvas = drawing->canvas;
    cairo_save(canvas);
    cairo_translate(canvas, middle.x, middle.y);
    cairo_rotate(canvas, old->angle - camera->angle);
    cairo_scale(canvas, old->pixel / camera->pixel, old->pixel / camera->pixel);
    cairo_set_source_surface(canvas, painter->overlay, -old->width / 2.0, -old->height / 2.0);
    cairo_pattern_set_filter(cairo_get_source(canvas), CAIRO_FILTER_FAST);
    cairo_paint(canvas);
    cairo_restore(canvas);
}

Status painter_draw(Painter *painter, const Frame *frame, Image *image, Report *report) {
    update_palette(painter, frame->view);
    palette_apply(&painter->palette, frame->range, frame->values,
                  (size_t)image->width * (size_t)image->height, image->pixels);
    if (!frame->view->overlay) {
        return STATUS_OK;
    }
    if (!frame->draft || !painter->overlay ||
        frame->camera.slice.normal != painter->overlay_camera.slice.normal) {
        TRY(update_overlay(painter, &frame->camera, report));
    }
    const Drawing drawing = drawing_of(painter, &frame->camera, canvas_open(image));
    paint_overlay(painter, &drawing);
    char clock[sizeof(ShortText) + 8];
    snprintf(clock, sizeof clock, "t = %s", format_quantity(frame->time, "s", 4).text);
    const Rect area = legend_area(&drawing);
    legend_draw_title(&drawing, area, clock);
    legend_draw_scale_bar(&drawing, area);
    legend_draw_slice(&drawing, area);
    legend_draw_color_bar(&drawing, &painter->palette, frame->view->field, frame->range);
    return canvas_close(drawing.canvas, report);
}
