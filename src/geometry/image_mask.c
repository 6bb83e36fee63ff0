// An image, whose pixels give the density of material within its extruded frame.
#include "geometry/extrusion.h"
#include "geometry/outline.h"

enum { FULL = 255 };

// In pixels. The mean over a narrower box would drown in the rounding of the sums.
static const double NARROWEST = 1.0 / 64;
// In pixels: those of a conductor overlap by this, so that two with a common corner leave no gap.
static const double PIXEL_OVERLAP = 1e-3;

typedef struct {
    Bitmap bitmap;
    double center[AXES_2D], cosine, sine;
    double size[AXES_2D]; // in pixels
    double pixels_per_metre[AXES_2D];
    double overlap;
    Bounds edges;
    double *sums; // the summed-area table, with a row and a column of zeros first
} Mask;

static ShapeTraits traits(const Shape *shape, const double cell[AXES_3D]) {
    ShapeTraits traits = outline_traits(shape, cell);
    traits.axial = traits.can_be_blank = true;
    return traits;
}

static double *summed_areas(const Bitmap *bitmap, Pool *pool) {
    const int64_t width = bitmap->width, height = bitmap->height;
    double *sums = pool_allocate(pool, (size_t)((width + 1) * (height + 1)), sizeof *sums);
    for (int64_t row = 0; row < height && sums; row++) {
        double along_row = 0;
        for (int64_t column = 0; column < width; column++) {
            const int64_t above = row * (width + 1) + column + 1;
            along_row += bitmap->fill[row * width + column];
            sums[above + width + 1] = sums[above] + along_row;
        }
    }
    return sums;
}

static bool create(Solid *solid, const Shape *shape, SolidContext *context) {
    Mask mask = {shape->bitmap,
                 .cosine = cos(shape->angle),
                 .sine = sin(shape->angle),
                 .size = {(double)shape->bitmap.width, (double)shape->bitmap.height},
                 .overlap = context->conductor ? PIXEL_OVERLAP : 0,
                 .edges = context->edges,
                 .sums =
                     context->points_only ? NULL : summed_areas(&shape->bitmap, &context->pool)};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        mask.center[axis] = shape->center[axis];
        mask.pixels_per_metre[axis] = mask.size[axis] / shape->size[axis];
    }
    solid->data = pool_copy(&context->pool, &mask, 1, sizeof mask);
    return !context->pool.failed && extrusion_create(solid, shape, context);
}

// A point's column and row, from the image's top left corner. Past an edge of the domain, a point
// counts as if it lay on it.
static void pixel_at(const Solid *solid, const double point[AXES_2D], double pixel[AXES_2D]) {
    const Mask *mask = solid->data;
    double at[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        at[axis] = bounds_clamp(&mask->edges, axis, point[axis]) - solid->offset[axis] -
                   mask->center[axis];
    }
    const double right = mask->cosine * at[AXIS_X] + mask->sine * at[AXIS_Y];
    const double down = mask->sine * at[AXIS_X] - mask->cosine * at[AXIS_Y];
    pixel[AXIS_X] = mask->size[AXIS_X] / 2 + mask->pixels_per_metre[AXIS_X] * right;
    pixel[AXIS_Y] = mask->size[AXIS_Y] / 2 + mask->pixels_per_metre[AXIS_Y] * down;
}

// The pixels under a box, within the image. The box's width counts `straight` times towards the
// width in the image, and its height `crosswise` times.
static Bounds pixel_box(const Solid *solid, const Bounds *box, double straight, double crosswise) {
    const Mask *mask = solid->data;
    double middle[AXES_2D], extent[AXES_2D], pixel[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double from = bounds_clamp(&mask->edges, axis, box->from[axis]);
        const double to = bounds_clamp(&mask->edges, axis, box->to[axis]);
        middle[axis] = (from + to) / 2;
        extent[axis] = to - from;
    }
    pixel_at(solid, middle, pixel);
    Bounds pixels;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double half = mask->pixels_per_metre[axis] *
                            (straight * extent[axis] + crosswise * extent[other_axis(axis)]) / 2;
        pixels.from[axis] = fmin(fmax(pixel[axis] - half, 0), mask->size[axis] - NARROWEST);
        pixels.to[axis] =
            fmax(fmin(pixel[axis] + half, mask->size[axis]), pixels.from[axis] + NARROWEST);
    }
    return pixels;
}

// The sum over all that lies above and to the left of a point: bilinear between the table's values.
static double sum_before(const Mask *mask, double x, double y) {
    const int64_t width = mask->bitmap.width;
    const int64_t column = index_min((int64_t)x, width - 1);
    const int64_t row = index_min((int64_t)y, mask->bitmap.height - 1);
    const double *upper = &mask->sums[row * (width + 1) + column], *lower = upper + width + 1;
    const double right = x - (double)column, down = y - (double)row;
    const double top = upper[0] + right * (upper[1] - upper[0]);
    const double bottom = lower[0] + right * (lower[1] - lower[0]);
    return top + down * (bottom - top);
}

static double mean_over(const Mask *mask, const Bounds *pixels) {
    const double *from = pixels->from, *to = pixels->to;
    const double sum =
        sum_before(mask, to[AXIS_X], to[AXIS_Y]) - sum_before(mask, from[AXIS_X], to[AXIS_Y]) -
        sum_before(mask, to[AXIS_X], from[AXIS_Y]) + sum_before(mask, from[AXIS_X], from[AXIS_Y]);
    return sum / (FULL * bounds_extent(pixels, AXIS_X) * bounds_extent(pixels, AXIS_Y));
}

static int64_t pixel_index(double place, int64_t count) {
    return (int64_t)fmin(fmax(place, 0), (double)count - 1);
}

static double density(const Solid *solid, const double point[AXES_3D]) {
    const Mask *mask = solid->data;
    const Bitmap *bitmap = &mask->bitmap;
    const double reach = mask->overlap;
    double pixel[AXES_2D];
    pixel_at(solid, point, pixel);
    int64_t largest = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int64_t column =
            pixel_index(pixel[AXIS_X] + (corner & 1 ? reach : -reach), bitmap->width);
        const int64_t row =
            pixel_index(pixel[AXIS_Y] + (corner & 2 ? reach : -reach), bitmap->height);
        largest = index_max(largest, bitmap->fill[row * bitmap->width + column]);
    }
    return (double)largest / FULL;
}

// A square turns with the image and keeps its area.
static double mean_density(const Solid *solid, const Bounds *box) {
    const Mask *mask = solid->data;
    const Bounds pixels =
        pixel_box(solid, box, mask->cosine * mask->cosine, mask->sine * mask->sine);
    return fmin(fmax(mean_over(mask, &pixels), 0), 1);
}

static Cover clip(Solid *solid, const Bounds *box, SolidStore *store, bool varies[AXES_3D]) {
    const Mask *mask = solid->data;
    const Cover frame = extrusion_clip(solid, box, store, varies);
    Bounds pixels = pixel_box(solid, box, fabs(mask->cosine), fabs(mask->sine));
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        pixels.from[axis] = floor(pixels.from[axis]);
        pixels.to[axis] = ceil(pixels.to[axis]);
    }
    const double mean = mean_over(mask, &pixels); // exact, as the sums are whole numbers
    varies[AXIS_X] = varies[AXIS_Y] |= mean < 1;
    return frame == COVER_OUTSIDE || mean == 0 ? COVER_OUTSIDE : mean < 1 ? COVER_CUT : frame;
}

// The density may change on either side of each border between two pixels.
static void cast(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                 Crossings *crossings) {
    const Mask *mask = solid->data;
    extrusion_cast(solid, from, to, crossings);
    double starts[AXES_2D], ends[AXES_2D];
    pixel_at(solid, from, starts);
    pixel_at(solid, to, ends);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double start = starts[axis], end = ends[axis], size = mask->size[axis];
        const int64_t first = (int64_t)fmin(fmax(fmin(start, end), 1), size);
        const int64_t last = (int64_t)fmax(fmin(fmax(start, end) + 1, size - 1), 0);
        Crossing crossing = {.normal = {axis == AXIS_X ? mask->cosine : -mask->sine,
                                        axis == AXIS_X ? mask->sine : mask->cosine}};
        for (int64_t k = 2 * first; k <= 2 * last + 1 && start != end; k++) {
            const double border = floor((double)k / 2) + (k % 2 ? PIXEL_OVERLAP : -PIXEL_OVERLAP);
            crossing.at = (border - start) / (end - start);
            crossings_add(crossings, crossing);
        }
    }
}

// Across x or y, the frame's rectangle is replaced by its runs that are at least half filled.
static bool section(const Solid *solid, const Shape *shape, Axis normal, double position,
                    FlatShapes *cuts) {
    const size_t before = cuts->count;
    bool added = extrusion_section(solid, shape, normal, position, cuts);
    if (normal == AXIS_Z || cuts->count == before) {
        return added;
    }
    Shape run = cuts->items[--cuts->count];
    const int64_t samples = 4 * (shape->bitmap.width + shape->bitmap.height);
    const double from = run.center[AXIS_X] - run.size[AXIS_X] / 2;
    const double step = run.size[AXIS_X] / (double)samples;
    double point[AXES_3D] = {position, position};
    for (int64_t first = 0, k = 0; k <= samples && added; k++) {
        point[other_axis(normal)] = from + ((double)k + 0.5) * step;
        if (k == samples || density(solid, point) < 0.5) {
            run.center[AXIS_X] = from + (double)(first + k) / 2 * step;
            run.size[AXIS_X] = (double)(k - first) * step;
            added = k == first || LIST_PUSH(cuts, run);
            first = k + 1;
        }
    }
    return added;
}

const SolidKind image_mask_kind = {.extruded = true,
                                   .traits = traits,
                                   .widen = outline_widen,
                                   .create = create,
                                   .extend = extrusion_extend,
                                   .clip = clip,
                                   .contains = extrusion_contains,
                                   .scan = extrusion_scan,
                                   .cast = cast,
                                   .section = section,
                                   .vertex = extrusion_vertex,
                                   .density = density,
                                   .mean_density = mean_density};
