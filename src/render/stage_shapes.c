#include "render/stage.h"

#include <math.h>
#include <string.h>

#include "geometry/outline.h"

// In pixels.
static const double CURVE_TOLERANCE = 0.15, SMALLEST_OUTLINED = 7, CLIP_MARGIN = 20;
static const double LINE_OPACITY = 0.6;
// Finer lattices than this are left to the field to show.
static const double MOST_COPIES = 100000;
enum { MOST_PERIODS = 16 };

typedef enum { PASS_OUTLINE, PASS_FILL, PASS_HIGHLIGHT } Pass;

typedef struct {
    const Stage *stage;
    Grid grid; // as slice_grid turns it
    Pass pass;
    double sight_from[AXES_2D], sight_to[AXES_2D]; // m: the part of the domain in the picture

    FlatShapes cuts;
    const Shape *shape; // one of them
    Outline outline, clipped[2];
    double from[AXES_2D], to[AXES_2D]; // m: the bounds of the shape's first copy
    cairo_surface_t *mask;             // of an image
    bool failed;
} Brush;

static Brush brush_for(const Stage *stage) {
    const Camera *camera = stage->camera;
    const double cosine = fabs(cos(camera->angle)), sine = fabs(sin(camera->angle));
    const double pixels[] = {cosine * camera->width + sine * camera->height,
                             sine * camera->width + cosine * camera->height};
    Brush brush = {.stage = stage, .grid = slice_grid(camera->slice, stage->grid)};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double reach = pixels[axis] / 2 * camera->pixel;
        brush.sight_from[axis] = fmax(camera->center[axis] - reach, brush.grid.from[axis]);
        brush.sight_to[axis] = fmin(camera->center[axis] + reach, brush.grid.to[axis]);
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
    LIST_FREE(&brush->outline);
    LIST_FREE(&brush->clipped[0]);
    LIST_FREE(&brush->clipped[1]);
    return !brush->failed;
}

// Keeps the part of a polygon where sign (x - limit) <= 0 (Sutherland and Hodgman).
static bool clip(const Outline *polygon, Axis axis, double sign, double limit, Outline *kept) {
    kept->count = 0;
    if (!LIST_RESERVE(kept, 2 * polygon->count + 1)) {
        return false;
    }
    for (size_t k = 0; k < polygon->count; k++) {
        const Vertex *a = &polygon->items[k], *b = &polygon->items[(k + 1) % polygon->count];
        const double a_past = sign * (a->at[axis] - limit), b_past = sign * (b->at[axis] - limit);
        if (a_past <= 0) {
            kept->items[kept->count++] = *a;
        }
        if ((a_past <= 0) != (b_past <= 0)) {
            const double share = a_past / (a_past - b_past);
            Vertex *cut = &kept->items[kept->count++];
            *cut = *a;
            for (Axis along = AXIS_X; along < AXES_2D; along++) {
                cut->at[along] += share * (b->at[along] - a->at[along]);
            }
        }
    }
    return true;
}

// Cairo's coordinates overflow at 2²³ pixels, so a shape is cut a little outside the picture.
static const Outline *outline_in_sight(Brush *brush, const double shift[AXES_2D]) {
    const double margin = CLIP_MARGIN * brush->stage->camera->pixel;
    const Outline *polygon = &brush->outline;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double low = brush->sight_from[axis] - margin - shift[axis];
        const double high = brush->sight_to[axis] + margin - shift[axis];
        if (brush->from[axis] < low || brush->to[axis] > high) {
            brush->failed |= !clip(polygon, axis, -1, low, &brush->clipped[0]) ||
                             !clip(&brush->clipped[0], axis, 1, high, &brush->clipped[1]);
            polygon = &brush->clipped[1];
        }
    }
    return polygon;
}

static void draw_polygon(Brush *brush, const double shift[AXES_2D]) {
    cairo_t *canvas = brush->stage->canvas;
    const Outline *polygon = outline_in_sight(brush, shift);
    for (size_t k = 0; k < polygon->count; k++) {
        const double *at = polygon->items[k].at;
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

typedef struct {
    double first, count;
} Span;

// The whole numbers k for which [from, to] + k pitch meets the part in sight.
static Span span_in_sight(const Brush *brush, Axis axis, double from, double to, double pitch) {
    const double a = (brush->sight_from[axis] - to) / pitch;
    const double b = (brush->sight_to[axis] - from) / pitch;
    const double first = ceil(fmin(a, b));
    return (Span){first, floor(fmax(a, b)) - first + 1};
}

static Span copies_in_sight(const Brush *brush, Axis axis, double shift) {
    const double from = brush->from[axis] + shift, to = brush->to[axis] + shift;
    const Shape *shape = brush->shape;
    if (shape->repeat[axis] <= 1 || shape->pitch[axis] == 0) {
        return (Span){0, to >= brush->sight_from[axis] && from <= brush->sight_to[axis]};
    }
    const Span span = span_in_sight(brush, axis, from, to, shape->pitch[axis]);
    const double first = fmax(span.first, 0);
    return (Span){first,
                  fmax(fmin(span.first + span.count, (double)shape->repeat[axis]) - first, 0)};
}

static void draw_copies(Brush *brush, double shift_x, double shift_y) {
    const Span x = copies_in_sight(brush, AXIS_X, shift_x);
    const Span y = copies_in_sight(brush, AXIS_Y, shift_y);
    const double *pitch = brush->shape->pitch;
    const int count = x.count * y.count <= MOST_COPIES ? (int)(x.count * y.count) : 0;
    for (int k = 0; k < count; k++) {
        const div_t place = div(k, (int)x.count);
        const double shift[] = {shift_x + (x.first + place.rem) * pitch[AXIS_X],
                                shift_y + (y.first + place.quot) * pitch[AXIS_Y]};
        if (brush->mask) {
            draw_image(brush, shift);
        } else {
            draw_polygon(brush, shift);
        }
    }
}

// What crosses a periodic side comes in again from the other.
static void draw_periods(Brush *brush) {
    const Grid *grid = &brush->grid;
    double period[AXES_2D];
    Span spans[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double row = (double)(brush->shape->repeat[axis] - 1) * brush->shape->pitch[axis];
        period[axis] = grid->to[axis] - grid->from[axis];
        spans[axis] = grid_is_periodic(grid, axis)
                          ? span_in_sight(brush, axis, brush->from[axis] + fmin(row, 0),
                                          brush->to[axis] + fmax(row, 0), period[axis])
                          : (Span){0, 1};
        spans[axis].first += fmax(floor((spans[axis].count - MOST_PERIODS) / 2), 0);
    }
    for (int j = 0; j < fmin(spans[AXIS_Y].count, MOST_PERIODS); j++) {
        for (int i = 0; i < fmin(spans[AXIS_X].count, MOST_PERIODS); i++) {
            draw_copies(brush, (spans[AXIS_X].first + i) * period[AXIS_X],
                        (spans[AXIS_Y].first + j) * period[AXIS_Y]);
        }
    }
}

static void draw_shape(Brush *brush, const Shape *shape) {
    const double pixel = brush->stage->camera->pixel;
    brush->shape = shape;
    brush->outline.count = 0;
    brush->failed |= !outline_of_shape(shape, CURVE_TOLERANCE * pixel, &brush->outline);
    double extent = 0;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        brush->from[axis] = INFINITY;
        brush->to[axis] = -INFINITY;
        for (size_t k = 0; k < brush->outline.count; k++) {
            brush->from[axis] = fmin(brush->from[axis], brush->outline.items[k].at[axis]);
            brush->to[axis] = fmax(brush->to[axis], brush->outline.items[k].at[axis]);
        }
        extent = fmax(extent, brush->to[axis] - brush->from[axis]);
    }
    if (brush->failed || (brush->pass != PASS_FILL && extent < SMALLEST_OUTLINED * pixel)) {
        return;
    }
    const bool masked = shape->kind == SHAPE_IMAGE && brush->pass != PASS_HIGHLIGHT;
    brush->mask = masked ? mask_of(&shape->bitmap) : NULL;
    draw_periods(brush);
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
