// Cuts solids with a slice. A sphere leaves a circle; an extruded shape leaves itself across z, and
// a row of rectangles across x or y.
#include "render/slice.h"

#include <math.h>

#include "geometry/outline.h"

// In cells. A slice that lies on a face shows the solid behind it.
static const double CURVE_TOLERANCE = 0.002, FACE_TOLERANCE = 1e-6;
// Of those that overlap in one slice.
enum { MOST_COPIES = 16 };

// Where the slice crosses the edge of an extruded shape, and how the winding number changes there.
typedef struct {
    double place;
    int turn;
} Crossing;

typedef struct {
    const Shape *shape;
    Axis normal;
    Outline outline;
    double low, high; // m: the first copy's ends along the normal
    LIST(Crossing) crossings;
    FlatShapes *cuts;
} Cutter;

// A shape of the solid's material, place and repeats, without a size.
static Shape flat_shape(const Cutter *cutter, ShapeKind kind) {
    const Shape *shape = cutter->shape;
    Shape flat = {.kind = kind, .material = shape->material};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const Axis source = slice_axis(cutter->normal, axis);
        flat.center[axis] = shape->center[source];
        flat.repeat[axis] = shape->repeat[source];
        flat.pitch[axis] = shape->pitch[source];
    }
    return flat;
}

static bool cut_sphere(Cutter *cutter, double position) {
    const double radius = cutter->shape->size[AXIS_X] / 2;
    const double offset = position - cutter->shape->center[cutter->normal];
    Shape circle = flat_shape(cutter, SHAPE_ELLIPSE);
    circle.size[AXIS_X] = circle.size[AXIS_Y] = 2 * sqrt((radius - offset) * (radius + offset));
    return !(circle.size[AXIS_X] > 0) || LIST_PUSH(cutter->cuts, circle);
}

static int compare_crossings(const void *a, const void *b) {
    const Crossing *first = a, *second = b;
    return (first->place > second->place) - (first->place < second->place);
}

static bool cross_outline(Cutter *cutter, double position) {
    const Outline *outline = &cutter->outline;
    const Axis normal = cutter->normal, along = other_axis(normal);
    cutter->crossings.count = 0;
    for (size_t k = 0; k < outline->count; k++) {
        const double *a = outline->items[k].at, *b = outline->items[(k + 1) % outline->count].at;
        const int turn = (a[normal] <= position) - (b[normal] <= position);
        if (turn != 0) {
            const double share = (position - a[normal]) / (b[normal] - a[normal]);
            const Crossing crossing = {a[along] + share * (b[along] - a[along]), turn};
            if (!LIST_PUSH(&cutter->crossings, crossing)) {
                return false;
            }
        }
    }
    if (cutter->crossings.count > 0) {
        qsort(cutter->crossings.items, cutter->crossings.count, sizeof(Crossing),
              compare_crossings);
    }
    return true;
}

static bool add_rectangle(Cutter *cutter, double from, double to) {
    Shape rectangle = flat_shape(cutter, SHAPE_RECTANGLE);
    rectangle.center[AXIS_X] = (from + to) / 2;
    rectangle.size[AXIS_X] = to - from;
    rectangle.size[AXIS_Y] = cutter->shape->size[AXIS_Z];
    return LIST_PUSH(cutter->cuts, rectangle);
}

static int64_t pixel_at(double share, int64_t pixels) {
    return index_min((int64_t)fmax(share * (double)pixels, 0), pixels - 1);
}

// Whether the image is at least half material at a place on the slice.
static bool is_dark(const Cutter *cutter, double position, double place) {
    const Shape *shape = cutter->shape;
    const double x = (cutter->normal == AXIS_X ? position : place) - shape->center[AXIS_X];
    const double y = (cutter->normal == AXIS_X ? place : position) - shape->center[AXIS_Y];
    const double cosine = cos(shape->angle), sine = sin(shape->angle);
    const double right = 0.5 + (cosine * x + sine * y) / shape->size[AXIS_X];
    const double down = 0.5 - (cosine * y - sine * x) / shape->size[AXIS_Y];
    const Bitmap *bitmap = &shape->bitmap;
    return bitmap->fill[pixel_at(down, bitmap->height) * bitmap->width +
                        pixel_at(right, bitmap->width)] > UINT8_MAX / 2;
}

// Adds the dark runs of a chord through the image's frame.
static bool cut_image(Cutter *cutter, double position, double from, double to) {
    const int64_t samples = 4 * (cutter->shape->bitmap.width + cutter->shape->bitmap.height);
    const double step = (to - from) / (double)samples;
    bool added = true;
    for (int64_t first = 0, k = 0; k <= samples && added; k++) {
        if (k == samples || !is_dark(cutter, position, from + ((double)k + 0.5) * step)) {
            added = k == first ||
                    add_rectangle(cutter, from + (double)first * step, from + (double)k * step);
            first = k + 1;
        }
    }
    return added;
}

static bool cut_upright(Cutter *cutter, double position) {
    bool added = cross_outline(cutter, position);
    int winding = 0;
    double from = 0;
    for (size_t k = 0; k < cutter->crossings.count && added; k++) {
        const Crossing crossing = cutter->crossings.items[k];
        from = winding == 0 ? crossing.place : from;
        winding += crossing.turn;
        if (winding == 0 && crossing.place > from) {
            added = cutter->shape->kind == SHAPE_IMAGE
                        ? cut_image(cutter, position, from, crossing.place)
                        : add_rectangle(cutter, from, crossing.place);
        }
    }
    return added;
}

// `position` is measured as if the copy that is cut were the first.
static bool cut_copy(Cutter *cutter, double position, double tolerance) {
    if (position < cutter->low - tolerance || position > cutter->high + tolerance) {
        return true;
    }
    position = fmin(fmax(position, cutter->low + tolerance), cutter->high - tolerance);
    if (cutter->shape->kind == SHAPE_SPHERE) {
        return cut_sphere(cutter, position);
    }
    return cutter->normal == AXIS_Z ? LIST_PUSH(cutter->cuts, *cutter->shape)
                                    : cut_upright(cutter, position);
}

static bool find_ends(Cutter *cutter, double tolerance) {
    const Shape *shape = cutter->shape;
    const Axis normal = cutter->normal;
    if (shape->kind == SHAPE_SPHERE || normal == AXIS_Z) {
        cutter->low = shape->center[normal] - shape->size[normal] / 2;
        cutter->high = shape->center[normal] + shape->size[normal] / 2;
        return true;
    }
    const bool outlined = outline_of_shape(shape, tolerance, &cutter->outline);
    cutter->low = INFINITY;
    cutter->high = -INFINITY;
    for (size_t k = 0; k < cutter->outline.count; k++) {
        cutter->low = fmin(cutter->low, cutter->outline.items[k].at[normal]);
        cutter->high = fmax(cutter->high, cutter->outline.items[k].at[normal]);
    }
    return outlined;
}

// Some consecutive whole numbers.
typedef struct {
    double first;
    int count;
} Copies;

// Those k from `least` to `most` for which [low, high] + k pitch holds 0; of many, the middle ones.
static Copies copies_at_zero(double low, double high, double pitch, double least, double most) {
    if (pitch == 0) {
        return (Copies){0, 1};
    }
    const double first = fmax(ceil(fmin(-low / pitch, -high / pitch)), least);
    const double count = fmin(floor(fmax(-low / pitch, -high / pitch)), most) - first + 1;
    return (Copies){first + fmax(floor((count - MOST_COPIES) / 2), 0),
                    (int)fmin(fmax(count, 0), MOST_COPIES)};
}

// What crosses a periodic side comes in again from the other.
static bool cut_copies(Cutter *cutter, const Grid *grid, double position) {
    const Axis normal = cutter->normal;
    const double tolerance = FACE_TOLERANCE * grid->cell;
    const double low = cutter->low - tolerance, high = cutter->high + tolerance;
    const double pitch = cutter->shape->pitch[normal];
    const double last = (double)(cutter->shape->repeat[normal] - 1);
    const double period =
        grid_is_periodic(grid, normal) ? grid->to[normal] - grid->from[normal] : 0;
    const Copies periods =
        copies_at_zero(low + fmin(last * pitch, 0) - position,
                       high + fmax(last * pitch, 0) - position, period, -INFINITY, INFINITY);
    bool added = true;
    for (int p = 0; p < periods.count; p++) {
        const double place = position - (periods.first + p) * period;
        const Copies copies = copies_at_zero(low - place, high - place, pitch, 0, last);
        for (int k = 0; k < copies.count && added; k++) {
            added = cut_copy(cutter, place - (copies.first + k) * pitch, tolerance);
        }
    }
    return added;
}

bool slice_cut_shape(Slice slice, const Grid *grid, const Shape *shape, FlatShapes *cuts) {
    if (!grid_is_3d(grid)) {
        return LIST_PUSH(cuts, *shape);
    }
    Cutter cutter = {.shape = shape, .normal = slice.normal, .cuts = cuts};
    const bool added = find_ends(&cutter, CURVE_TOLERANCE * grid->cell) &&
                       cut_copies(&cutter, grid, slice.position);
    LIST_FREE(&cutter.outline);
    LIST_FREE(&cutter.crossings);
    return added;
}
