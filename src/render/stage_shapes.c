#include "render/stage.h"

#include <math.h>
#include <string.h>

#include "geometry/copies.h"
#include "geometry/outline.h"

// In pixels.
static const double CURVE_TOLERANCE = 0.15, SMALLEST_OUTLINED = 7, CLIP_MARGIN = 20;
static const double LINE_OPACITY = 0.6;
// Finer arrays than this are left to the field to show.
static const double MOST_COPIES = 100000;
enum { MOST_PERIODS = 16 };

typedef enum { PASS_OUTLINE, PASS_FILL, PASS_HIGHLIGHT } Pass;

typedef struct {
    const Stage *stage;
    Pass pass;
    Bounds sight; // the part of the domain in the picture, in the slice's coordinates

    FlatShapes cuts;
    const Shape *shape; // one of them
    Polygon outline;    // of its first copy
    Bounds bounds;      // of that
    Vertices vertices;
    cairo_surface_t *mask; // of its bitmap, if it has one
    bool failed;
} Brush;

static Brush brush_for(const Stage *stage) {
    const Camera *camera = stage->camera;
    const double cosine = fabs(cos(camera->angle)), sine = fabs(sin(camera->angle));
    const double pixels[] = {cosine * camera->width + sine * camera->height,
                             sine * camera->width + cosine * camera->height};
    Brush brush = {.stage = stage, .sight = slice_domain(camera->slice, stage->grid)};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double reach = pixels[axis] / 2 * camera->pixel;
        brush.sight.from[axis] = fmax(camera->center[axis] - reach, brush.sight.from[axis]);
        brush.sight.to[axis] = fmin(camera->center[axis] + reach, brush.sight.to[axis]);
    }
    cairo_save(stage->canvas);
    stage_trace_box(stage, stage->grid->from, stage->grid->to);
    cairo_set_antialias(stage->canvas, CAIRO_ANTIALIAS_NONE);
    cairo_clip(stage->canvas);
    cairo_set_antialias(stage->canvas, CAIRO_ANTIALIAS_DEFAULT);
    cairo_set_operator(stage->canvas, CAIRO_OPERATOR_SOURCE);
    cairo_set_line_width(stage->canvas, 2.2 * stage->unit);
    cairo_set_line_join(stage->canvas, CAIRO_LINE_JOIN_MITER);
    cairo_set_miter_limit(stage->canvas, 2);
    return brush;
}

static bool brush_finish(Brush *brush) {
    cairo_restore(brush->stage->canvas);
    LIST_FREE(&brush->cuts);
    LIST_FREE(&brush->vertices);
    return !brush->failed;
}

// Cairo's coordinates overflow at 2²³ pixels, so a shape is cut a little outside the picture.
static Polygon outline_in_sight(Brush *brush, const double shift[AXES_2D]) {
    const double margin = CLIP_MARGIN * brush->stage->camera->pixel;
    Polygon polygon = brush->outline;
    Vertices *store = &brush->vertices;
    store->count = polygon.count;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double low = brush->sight.from[axis] - margin - shift[axis];
        const double high = brush->sight.to[axis] + margin - shift[axis];
        if (brush->bounds.from[axis] < low || brush->bounds.to[axis] > high) {
            brush->failed |=
                !polygon_clip(&polygon, (ClipLine){axis, SIDE_LOW, low, low}, store) ||
                !polygon_clip(&polygon, (ClipLine){axis, SIDE_HIGH, high, high}, store);
        }
    }
    return polygon;
}

static void draw_polygon(Brush *brush, const double shift[AXES_2D]) {
    cairo_t *canvas = brush->stage->canvas;
    const Polygon polygon = outline_in_sight(brush, shift);
    for (size_t k = 0; k < polygon.count; k++) {
        const double *at = polygon_vertex(polygon, k)->at;
        const double point[] = {at[AXIS_X] + shift[AXIS_X], at[AXIS_Y] + shift[AXIS_Y]};
        const Spot spot = camera_spot(brush->stage->camera, point);
        cairo_line_to(canvas, spot.x, spot.y);
    }
    cairo_close_path(canvas);
    if (brush->pass == PASS_FILL) {
        cairo_fill(canvas);
    } else {
        cairo_stroke(canvas);
    }
}

static cairo_surface_t *mask_of(const Bitmap *bitmap) {
    cairo_surface_t *mask =
        cairo_image_surface_create(CAIRO_FORMAT_A8, (int)bitmap->width, (int)bitmap->height);
    unsigned char *rows = cairo_image_surface_get_data(mask);
    for (int64_t row = 0; rows && row < bitmap->height; row++) {
        memcpy(rows + row * cairo_image_surface_get_stride(mask),
               bitmap->fill + row * bitmap->width, (size_t)bitmap->width);
    }
    cairo_surface_mark_dirty(mask);
    return mask;
}

// An image's outline is the image itself, moved a little to each side.
static void draw_image(const Brush *brush, const double shift[AXES_2D]) {
    static const Spot sides[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const Shape *shape = brush->shape;
    const Camera *camera = brush->stage->camera;
    cairo_t *canvas = brush->stage->canvas;
    const double width = (double)shape->bitmap.width, height = (double)shape->bitmap.height;
    const Spot middle =
        camera_spot(camera, (const double[]){shape->center[AXIS_X] + shift[AXIS_X],
                                             shape->center[AXIS_Y] + shift[AXIS_Y]});
    const double reach = brush->pass == PASS_OUTLINE ? brush->stage->unit : 0;
    for (size_t k = 0; k < (reach > 0 ? COUNT_OF(sides) : 1); k++) {
        cairo_save(canvas);
        cairo_translate(canvas, middle.x + reach * sides[k].x, middle.y + reach * sides[k].y);
        cairo_rotate(canvas, -camera->angle - shape->angle);
        cairo_scale(canvas, shape->size[AXIS_X] / width / camera->pixel,
                    shape->size[AXIS_Y] / height / camera->pixel);
        cairo_mask_surface(canvas, brush->mask, -width / 2, -height / 2);
        cairo_restore(canvas);
    }
}

// Draws the shape's array, moved to one of its periodic images.
static void draw_array(Brush *brush, const double image[AXES_2D]) {
    Bounds first = brush->bounds;
    bounds_move(&first, AXIS_X, image[AXIS_X]);
    bounds_move(&first, AXIS_Y, image[AXIS_Y]);
    const Copies x = copies_in_array(brush->shape, AXIS_X, &first, &brush->sight);
    const Copies y = copies_in_array(brush->shape, AXIS_Y, &first, &brush->sight);
    const int count = x.count * y.count <= MOST_COPIES ? (int)(x.count * y.count) : 0;
    for (int k = 0; k < count; k++) {
        const div_t place = div(k, (int)x.count);
        const double shift[] = {image[AXIS_X] + copies_offset(x, place.rem),
                                image[AXIS_Y] + copies_offset(y, place.quot)};
        if (brush->mask) {
            draw_image(brush, shift);
        } else {
            draw_polygon(brush, shift);
        }
    }
}

static void draw_periodic_images(Brush *brush) {
    const Bounds array = array_bounds(brush->shape, brush->bounds);
    Copies images[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const Axis along = slice_axis(brush->stage->camera->slice.normal, axis);
        const double period = period_along(brush->stage->grid, along);
        images[axis] =
            copies_middle(copies_in_periods(period, axis, &array, &brush->sight), MOST_PERIODS);
    }
    for (int j = 0; j < images[AXIS_Y].count; j++) {
        for (int i = 0; i < images[AXIS_X].count; i++) {
            draw_array(brush, (const double[]){copies_offset(images[AXIS_X], i),
                                               copies_offset(images[AXIS_Y], j)});
        }
    }
}

static void draw_shape(Brush *brush, const Shape *shape) {
    const double pixel = brush->stage->camera->pixel;
    brush->shape = shape;
    brush->vertices.count = 0;
    brush->failed |=
        !outline_of_shape(shape, CURVE_TOLERANCE * pixel, &brush->vertices, &brush->outline);
    polygon_bounds(brush->outline, (const double[AXES_2D]){0}, &brush->bounds);
    const double extent =
        fmax(bounds_extent(&brush->bounds, AXIS_X), bounds_extent(&brush->bounds, AXIS_Y));
    if (brush->failed || (brush->pass != PASS_FILL && extent < SMALLEST_OUTLINED * pixel)) {
        return;
    }
    const bool masked = shape->bitmap.fill && brush->pass != PASS_HIGHLIGHT;
    brush->mask = masked ? mask_of(&shape->bitmap) : NULL;
    draw_periodic_images(brush);
    cairo_surface_destroy(brush->mask);
}

static void draw_pass(Brush *brush, Pass pass, const Shape *first, const Shape *end) {
    const Stage *stage = brush->stage;
    brush->pass = pass;
    for (const Shape *shape = first; shape < end; shape++) {
        brush->cuts.count = 0;
        brush->failed |= !slice_cut_shape(stage->camera->slice, stage->grid, shape, &brush->cuts);
        for (size_t k = 0; k < brush->cuts.count; k++) {
            draw_shape(brush, &brush->cuts.items[k]);
        }
    }
}

static bool has_holes(const Scenario *scenario) {
    bool found = false;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        found |= scenario->shapes[k].material == scenario->domain.background;
    }
    return found;
}

// Filling after stroking leaves only the line around a group's union. A hole has a line only where
// it cuts something, so it is stroked with the lining: a picture that has the line's colour
// wherever there is material.
static void draw_group(Brush *brush, Brush *lining, Tint tint, const Shape *first,
                       const Shape *end) {
    cairo_t *canvas = brush->stage->canvas, *lining_canvas = lining->stage->canvas;
    const Scenario *scenario = brush->stage->scenario;
    const bool hole = first->material == scenario->domain.background;
    if (hole) {
        cairo_set_source_surface(canvas, cairo_get_target(lining_canvas), 0, 0);
    } else {
        canvas_color(canvas, brush->stage->theme->ink, LINE_OPACITY);
    }
    cairo_set_operator(canvas, hole ? CAIRO_OPERATOR_OVER : CAIRO_OPERATOR_SOURCE);
    draw_pass(brush, PASS_OUTLINE, first, end);
    cairo_set_operator(canvas, CAIRO_OPERATOR_SOURCE);
    canvas_color(canvas, tint.color, tint.opacity);
    draw_pass(brush, PASS_FILL, first, end);
    if (cairo_image_surface_get_width(cairo_get_target(lining_canvas)) > 0) {
        canvas_color(lining_canvas, brush->stage->theme->ink, hole ? 0 : LINE_OPACITY);
        draw_pass(lining, PASS_FILL, first, end);
    }
}

bool stage_draw_shapes(const Stage *stage, const Tint *tints) {
    const Scenario *scenario = stage->scenario;
    const Shape *shapes = scenario->shapes;
    const Tint background = tints[scenario->domain.background];
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_ARGB32, has_holes(scenario) ? stage->camera->width : 0, stage->camera->height);
    Stage lining_stage = *stage;
    lining_stage.canvas = cairo_create(surface);
    Brush brush = brush_for(stage), lining = brush_for(&lining_stage);
    canvas_color(stage->canvas, background.color, background.opacity);
    cairo_paint(stage->canvas);
    for (size_t first = 0, end = 0; first < scenario->shape_count; first = end) {
        while (end < scenario->shape_count && shapes[end].material == shapes[first].material) {
            end++;
        }
        draw_group(&brush, &lining, tints[shapes[first].material], &shapes[first], &shapes[end]);
    }
    const bool lined = brush_finish(&lining);
    cairo_destroy(lining_stage.canvas);
    cairo_surface_destroy(surface);
    return brush_finish(&brush) && lined;
}

bool stage_highlight_shape(const Stage *stage, const Shape *shape) {
    Brush brush = brush_for(stage);
    canvas_color(stage->canvas, stage->theme->ink, 1);
    draw_pass(&brush, PASS_HIGHLIGHT, shape, shape + 1);
    return brush_finish(&brush);
}
