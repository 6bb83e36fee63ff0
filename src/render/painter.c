#include "render/painter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/format.h"
#include "render/layout.h"
#include "render/legend.h"
#include "render/three_views.h"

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
    if (!painter->palette.theme || !palettes_equal(view, &painter->palette_view)) {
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

// False if memory ran out.
static bool outline_slice(const Drawing *drawing, const Tint *tints) {
    const bool drawn = draw_shapes(drawing, tints);
    draw_large_cells(drawing);
    draw_wires(drawing);
    draw_sides(drawing);
    draw_monitors(drawing);
    draw_sources(drawing, false);
    return drawn;
}

// The lines along which the other two slices cross one.
static void draw_crossing(const Drawing *drawing, const double crossing[AXES_3D]) {
    cairo_new_path(drawing->canvas);
    for (Axis flat = AXIS_X; flat < AXES_2D; flat++) {
        const Axis along = slice_axis(drawing->camera->slice.normal, flat);
        Bounds line;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            line.from[axis] = axis == along ? drawing->grid->from[axis] : crossing[axis];
            line.to[axis] = axis == along ? drawing->grid->to[axis] : crossing[axis];
        }
        trace_box(drawing, line.from, line.to);
    }
    cairo_set_line_width(drawing->canvas, drawing->unit);
    canvas_color(drawing->canvas, drawing->theme->ink, 0.4);
    cairo_stroke(drawing->canvas);
}

static bool outline_three(Drawing drawing, const Tint *tints) {
    const Camera *whole = drawing.camera;
    const ThreeViews views =
        three_views_of(whole->crossing, drawing.grid, whole->width, whole->height);
    bool drawn = true;
    for (Axis normal = AXIS_X; normal < AXES_3D; normal++) {
        drawing.camera = &views.cameras[normal];
        drawn &= outline_slice(&drawing, tints);
        draw_crossing(&drawing, whole->crossing);
        legend_draw_slice_at(&drawing, views.label_ends[normal]);
    }
    legend_draw_scale_bar(&drawing, layout_field(whole->width, whole->height, true));
    return drawn;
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
    const bool drawn = camera->projection == PROJECTION_THREE_SLICES
                           ? outline_three(drawing, painter->tints)
                           : outline_slice(&drawing, painter->tints);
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

// A draft is stretched to the image's size.
static Status paint_volume(const Image *volume, Color paper, Image *image, Report *report) {
    cairo_t *canvas = canvas_open(image);
    canvas_color(canvas, paper, 1);
    if (volume) {
        cairo_surface_t *source =
            cairo_image_surface_create_for_data((unsigned char *)volume->pixels, CAIRO_FORMAT_RGB24,
                                                volume->width, volume->height, 4 * volume->width);
        cairo_scale(canvas, (double)image->width / volume->width,
                    (double)image->height / volume->height);
        cairo_set_source_surface(canvas, source, 0, 0);
        cairo_pattern_set_extend(cairo_get_source(canvas), CAIRO_EXTEND_PAD);
        cairo_surface_destroy(source);
    }
    cairo_paint(canvas);
    return canvas_close(canvas, report);
}

static bool outlines_may_stretch(const Painter *painter, const Frame *frame) {
    const Camera *old = &painter->overlay_camera, *camera = &frame->camera;
    return frame->draft && painter->overlay && camera->slice.normal == old->slice.normal &&
           camera->projection == PROJECTION_SLICE && old->projection == PROJECTION_SLICE;
}

static void draw_legend(const Painter *painter, const Frame *frame, const Drawing *drawing) {
    char clock[sizeof(ShortText) + 8];
    snprintf(clock, sizeof clock, "t = %s", format_quantity(frame->time, "s", 4).text);
    const Rect area = legend_area(drawing);
    legend_draw_title(drawing, area, clock);
    if (frame->camera.projection == PROJECTION_SLICE) {
        legend_draw_scale_bar(drawing, area);
        legend_draw_slice(drawing, area);
    } else if (frame->camera.cutaway != CUTAWAY_OFF) {
        legend_draw_cut(drawing, area);
    }
    legend_draw_color_bar(drawing, &painter->palette, frame->view->field, frame->range);
}

Status painter_draw(Painter *painter, const Frame *frame, Image *image, Report *report) {
    const bool in_perspective = frame->camera.projection == PROJECTION_PERSPECTIVE;
    update_palette(painter, frame->view);
    if (in_perspective) {
        TRY(paint_volume(frame->volume, painter->palette.theme->paper, image, report));
    } else {
        palette_apply(&painter->palette, frame->range, frame->values,
                      (size_t)image->width * (size_t)image->height, image->pixels);
    }
    if (!frame->view->overlay) {
        return STATUS_OK;
    }
    if (!in_perspective && !outlines_may_stretch(painter, frame)) {
        TRY(update_overlay(painter, &frame->camera, report));
    }
    const Drawing drawing = drawing_of(painter, &frame->camera, canvas_open(image));
    if (in_perspective) {
        draw_axes(&drawing);
        draw_names(&drawing, false);
    } else {
        paint_overlay(painter, &drawing);
    }
    draw_legend(painter, frame, &drawing);
    return canvas_close(drawing.canvas, report);
}
