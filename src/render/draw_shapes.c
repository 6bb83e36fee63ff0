#include "render/drawing.h"

#include <math.h>
#include <string.h>

#include "geometry/copies.h"
#include "geometry/outline.h"
#include "geometry/sheets.h"

// In pixels.
static const double CURVE_TOLERANCE = 0.15, SMALLEST_OUTLINED = 7, CLIP_MARGIN = 20;
static const double LINE_OPACITY = 0.6, DISTANT_OPACITY = 0.3;
// An array with more visible copies than this is not drawn.
static const double MOST_COPIES = 100000;
enum { MOST_PERIODS = 16 };

typedef enum { PASS_OUTLINE, PASS_FILL, PASS_HIGHLIGHT } DrawPass;

typedef struct {
    const Drawing *drawing;
    DrawPass pass;
    Bounds visible; // the part of the domain in the picture, in the slice's coordinates

    FlatShapes cuts;
    const Shape *shape; // one of them
    Polygon outline;    // of its first copy
    Bounds bounds;      // of that
    Vertices vertices;
    cairo_surface_t *mask; // of its bitmap, if it has one
    bool failed;
} ShapeDrawer;

static ShapeDrawer drawer_for(const Drawing *drawing) {
    ShapeDrawer drawer = {.drawing = drawing,
                          .visible = camera_sight(drawing->camera, drawing->grid)};
    cairo_save(drawing->canvas);
    trace_box(drawing, drawing->grid->from, drawing->grid->to);
    cairo_set_antialias(drawing->canvas, CAIRO_ANTIALIAS_NONE);
    cairo_clip(drawing->canvas);
    cairo_set_antialias(drawing->canvas, CAIRO_ANTIALIAS_DEFAULT);
    cairo_set_operator(drawing->canvas, CAIRO_OPERATOR_SOURCE);
    cairo_set_line_width(drawing->canvas, 2.2 * drawing->unit);
    cairo_set_line_join(drawing->canvas, CAIRO_LINE_JOIN_MITER);
    cairo_set_miter_limit(drawing->canvas, 2);
    return drawer;
}

static bool drawer_finish(ShapeDrawer *drawer) {
    cairo_restore(drawer->drawing->canvas);
    LIST_FREE(&drawer->cuts);
    pool_free(&drawer->cuts.pool);
    LIST_FREE(&drawer->vertices);
    return !drawer->failed;
}

// To where slanted sidewalls lie in the slice. What touches an edge of the domain has no face
// there.
static void move_faces(ShapeDrawer *drawer, const double shift[AXES_2D], Polygon *polygon) {
    const Domain *domain = &drawer->drawing->scenario->domain;
    const Grid *grid = drawer->drawing->grid;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double middle = domain->center[axis] - shift[axis];
        const double half =
            domain->size[axis] / 2 - TOUCHING_CELLS * axis_smallest_cell(grid, axis);
        for (Side side = SIDE_LOW; side < SIDE_COUNT && !grid_is_periodic(grid, axis); side++) {
            const double outwards = side == SIDE_LOW ? -1 : 1;
            const ClipLine line = {axis, side, middle + outwards * half,
                                   middle + 2 * outwards * half};
            drawer->failed |= !polygon_clip(polygon, line, &drawer->vertices);
        }
    }
    drawer->failed |= !polygon_offset(polygon, drawer->shape->outset, &drawer->vertices);
}

// Cairo's coordinates overflow at 2²³ pixels, so a shape is cut a little outside the picture.
static Polygon visible_outline(ShapeDrawer *drawer, const double shift[AXES_2D]) {
    const double margin = CLIP_MARGIN * drawer->drawing->camera->pixel;
    Polygon polygon = drawer->outline;
    Vertices *store = &drawer->vertices;
    store->count = polygon.count;
    if (drawer->shape->outset != 0) {
        move_faces(drawer, shift, &polygon);
    }
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double low = drawer->visible.from[axis] - margin - shift[axis];
        const double high = drawer->visible.to[axis] + margin - shift[axis];
        if (drawer->bounds.from[axis] < low || drawer->bounds.to[axis] > high) {
            drawer->failed |=
                !polygon_clip(&polygon, (ClipLine){axis, SIDE_LOW, low, low}, store) ||
                !polygon_clip(&polygon, (ClipLine){axis, SIDE_HIGH, high, high}, store);
        }
    }
    return polygon;
}

static bool is_outlined(const ShapeDrawer *drawer, const Bounds *bounds) {
    return fmax(bounds_extent(bounds, AXIS_X), bounds_extent(bounds, AXIS_Y)) >=
           SMALLEST_OUTLINED * drawer->drawing->camera->pixel;
}

static void trace_loop(const ShapeDrawer *drawer, Polygon loop, const double shift[AXES_2D]) {
    cairo_t *canvas = drawer->drawing->canvas;
    cairo_new_sub_path(canvas);
    for (size_t k = 0; k < loop.count; k++) {
        const double *at = polygon_vertex(loop, k)->at;
        const double point[] = {at[AXIS_X] + shift[AXIS_X], at[AXIS_Y] + shift[AXIS_Y]};
        const Spot spot = camera_spot(drawer->drawing->camera, point);
        cairo_line_to(canvas, spot.x, spot.y);
    }
    cairo_close_path(canvas);
}

static void draw_polygon(ShapeDrawer *drawer, const double shift[AXES_2D]) {
    cairo_t *canvas = drawer->drawing->canvas;
    const Polygon polygon = visible_outline(drawer, shift);
    for (size_t k = 0; k < polygon.count;) {
        const Polygon loop = polygon_loop(polygon, k);
        Bounds bounds;
        polygon_bounds(loop, shift, &bounds);
        if (drawer->pass == PASS_FILL || is_outlined(drawer, &bounds)) {
            trace_loop(drawer, loop, shift);
        }
        k += loop.count;
    }
    if (drawer->pass == PASS_FILL) {
        cairo_fill(canvas);
    } else {
        cairo_stroke(canvas);
    }
}

static cairo_surface_t *bitmap_surface(const Bitmap *bitmap) {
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
static void draw_image(const ShapeDrawer *drawer, const double shift[AXES_2D]) {
    static const Spot sides[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const Shape *shape = drawer->shape;
    const Camera *camera = drawer->drawing->camera;
    cairo_t *canvas = drawer->drawing->canvas;
    const double width = (double)shape->bitmap.width, height = (double)shape->bitmap.height;
    const Spot middle =
        camera_spot(camera, (const double[]){shape->center[AXIS_X] + shift[AXIS_X],
                                             shape->center[AXIS_Y] + shift[AXIS_Y]});
    const double reach = drawer->pass == PASS_OUTLINE ? drawer->drawing->unit : 0;
    for (size_t k = 0; k < (reach > 0 ? COUNT_OF(sides) : 1); k++) {
        cairo_save(canvas);
        cairo_translate(canvas, middle.x + reach * sides[k].x, middle.y + reach * sides[k].y);
        cairo_rotate(canvas, -camera->angle - shape->angle);
        cairo_scale(canvas, shape->size[AXIS_X] / width / camera->pixel,
                    shape->size[AXIS_Y] / height / camera->pixel);
        cairo_mask_surface(canvas, drawer->mask, -width / 2, -height / 2);
        cairo_restore(canvas);
    }
}

// Draws the shape's array, moved to one of its periodic images.
static void draw_array(ShapeDrawer *drawer, const double image[AXES_2D]) {
    Bounds first = drawer->bounds;
    bounds_move(&first, AXIS_X, image[AXIS_X]);
    bounds_move(&first, AXIS_Y, image[AXIS_Y]);
    const Copies x = copies_in_array(drawer->shape, AXIS_X, &first, &drawer->visible);
    const Copies y = copies_in_array(drawer->shape, AXIS_Y, &first, &drawer->visible);
    const int count = x.count * y.count <= MOST_COPIES ? (int)(x.count * y.count) : 0;
    for (int k = 0; k < count; k++) {
        const div_t place = div(k, (int)x.count);
        const double shift[] = {image[AXIS_X] + copies_offset(x, place.rem),
                                image[AXIS_Y] + copies_offset(y, place.quot)};
        if (drawer->mask) {
            draw_image(drawer, shift);
        } else {
            draw_polygon(drawer, shift);
        }
    }
}

static void draw_periodic_images(ShapeDrawer *drawer) {
    const Bounds array = array_bounds(drawer->shape, drawer->bounds);
    Copies images[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const Axis along = slice_axis(drawer->drawing->camera->slice.normal, axis);
        const double period = period_along(drawer->drawing->grid, along);
        images[axis] =
            copies_middle(copies_in_periods(period, axis, &array, &drawer->visible), MOST_PERIODS);
    }
    for (int j = 0; j < images[AXIS_Y].count; j++) {
        for (int i = 0; i < images[AXIS_X].count; i++) {
            draw_array(drawer, (const double[]){copies_offset(images[AXIS_X], i),
                                                copies_offset(images[AXIS_Y], j)});
        }
    }
}

static void draw_shape(ShapeDrawer *drawer, const Shape *shape) {
    const double pixel = drawer->drawing->camera->pixel;
    drawer->shape = shape;
    drawer->vertices.count = 0;
    drawer->failed |=
        !outline_of_shape(shape, CURVE_TOLERANCE * pixel, &drawer->vertices, &drawer->outline);
    polygon_bounds(drawer->outline, (const double[AXES_2D]){0}, &drawer->bounds);
    if (drawer->failed || drawer->outline.count == 0 ||
        (drawer->pass != PASS_FILL && !is_outlined(drawer, &drawer->bounds))) {
        return;
    }
    const bool masked = shape->bitmap.fill && drawer->pass != PASS_HIGHLIGHT;
    drawer->mask = masked ? bitmap_surface(&shape->bitmap) : NULL;
    draw_periodic_images(drawer);
    cairo_surface_destroy(drawer->mask);
}

static void draw_pass(ShapeDrawer *drawer, DrawPass pass, const Shape *first, const Shape *end) {
    const Drawing *drawing = drawer->drawing;
    drawer->pass = pass;
    for (const Shape *shape = first; shape < end; shape++) {
        // Voxels have no outlines, which would hide them, and no blurred seams.
        if (shape->voxels.labels && pass == PASS_OUTLINE) {
            continue;
        }
        cairo_set_antialias(drawing->canvas,
                            shape->voxels.labels ? CAIRO_ANTIALIAS_NONE : CAIRO_ANTIALIAS_DEFAULT);
        drawer->cuts.count = 0;
        drawer->failed |=
            !slice_cut_shape(drawing->camera->slice, drawing->grid, shape, &drawer->cuts);
        for (size_t k = 0; k < drawer->cuts.count; k++) {
            draw_shape(drawer, &drawer->cuts.items[k]);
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
// it cuts something, so it is stroked with the picture in `materials`, which has the line's colour
// wherever there is material.
static void draw_group(ShapeDrawer *drawer, ShapeDrawer *materials, Tint tint, const Shape *first,
                       const Shape *end) {
    cairo_t *canvas = drawer->drawing->canvas, *material_canvas = materials->drawing->canvas;
    const Scenario *scenario = drawer->drawing->scenario;
    const bool hole = first->material == scenario->domain.background;
    if (hole) {
        cairo_set_source_surface(canvas, cairo_get_target(material_canvas), 0, 0);
    } else {
        canvas_color(canvas, drawer->drawing->theme->ink, LINE_OPACITY);
    }
    cairo_set_operator(canvas, hole ? CAIRO_OPERATOR_OVER : CAIRO_OPERATOR_SOURCE);
    draw_pass(drawer, PASS_OUTLINE, first, end);
    cairo_set_operator(canvas, CAIRO_OPERATOR_SOURCE);
    canvas_color(canvas, tint.color, tint.opacity);
    draw_pass(drawer, PASS_FILL, first, end);
    if (cairo_image_surface_get_width(cairo_get_target(material_canvas)) > 0) {
        canvas_color(material_canvas, drawer->drawing->theme->ink, hole ? 0 : LINE_OPACITY);
        draw_pass(materials, PASS_FILL, first, end);
    }
}

// A slice seldom lies in a sheet's own plane, so parallel ones show as faint outlines.
static bool draw_distant_sheets(const Drawing *drawing) {
    const Scenario *scenario = drawing->scenario;
    Camera camera = *drawing->camera;
    Drawing moved = *drawing;
    moved.camera = &camera;
    ShapeDrawer drawer = drawer_for(&moved);
    cairo_set_operator(moved.canvas, CAIRO_OPERATOR_OVER);
    canvas_color(moved.canvas, moved.theme->ink, DISTANT_OPACITY);
    for (const Shape *shape = scenario->shapes; shape < scenario->shapes + scenario->shape_count;
         shape++) {
        camera.slice.position = shape->center[camera.slice.normal];
        if (grid_is_3d(moved.grid) && sheet_normal(shape) == camera.slice.normal &&
            camera.slice.position != drawing->camera->slice.position) {
            draw_pass(&drawer, PASS_HIGHLIGHT, shape, shape + 1);
        }
    }
    return drawer_finish(&drawer);
}

bool draw_shapes(const Drawing *drawing, const Tint *tints) {
    const Scenario *scenario = drawing->scenario;
    const Shape *shapes = scenario->shapes;
    const Tint background = tints[scenario->domain.background];
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_ARGB32, has_holes(scenario) ? drawing->camera->width : 0,
        drawing->camera->height);
    Drawing material_drawing = *drawing;
    material_drawing.canvas = cairo_create(surface);
    ShapeDrawer drawer = drawer_for(drawing), materials = drawer_for(&material_drawing);
    canvas_color(drawing->canvas, background.color, background.opacity);
    cairo_paint(drawing->canvas);
    for (size_t first = 0, end = 0; first < scenario->shape_count; first = end) {
        while (end < scenario->shape_count && shapes[end].material == shapes[first].material) {
            end++;
        }
        draw_group(&drawer, &materials, tints[shapes[first].material], &shapes[first],
                   &shapes[end]);
    }
    const bool finished = drawer_finish(&materials);
    cairo_destroy(material_drawing.canvas);
    cairo_surface_destroy(surface);
    return drawer_finish(&drawer) && finished && draw_distant_sheets(drawing);
}

bool draw_highlight(const Drawing *drawing, const Shape *shape) {
    ShapeDrawer drawer = drawer_for(drawing);
    canvas_color(drawing->canvas, drawing->theme->ink, 1);
    draw_pass(&drawer, PASS_HIGHLIGHT, shape, shape + 1);
    return drawer_finish(&drawer);
}
