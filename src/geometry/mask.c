#include "geometry/mask.h"

#include <math.h>

enum { FULL = 255 };

// In pixels. The mean over a narrower box would drown in the rounding of the sums.
static const double NARROWEST = 1.0 / 64;

Mask mask_of(const Shape *image, const Grid *grid) {
    Mask mask = {&image->bitmap, .cosine = cos(image->angle), .sine = sin(image->angle)};
    const int64_t pixels[AXES_2D] = {image->bitmap.width, image->bitmap.height};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        mask.center[axis] = (image->center[axis] - grid->from[axis]) / grid->cell;
        mask.pixels_per_cell[axis] = (double)pixels[axis] * grid->cell / image->size[axis];
    }
    return mask;
}

bool mask_add_sums(Mask *mask, Pool *pool) {
    const int64_t width = mask->bitmap->width, height = mask->bitmap->height;
    double *sums = pool_allocate(pool, (size_t)((width + 1) * (height + 1)), sizeof *sums);
    for (int64_t row = 0; row < height && sums; row++) {
        double along_row = 0;
        for (int64_t column = 0; column < width; column++) {
            const int64_t above = row * (width + 1) + column + 1;
            along_row += mask->bitmap->fill[row * width + column];
            sums[above + width + 1] = sums[above] + along_row;
        }
    }
    mask->sums = sums;
    return sums != NULL;
}

void mask_pixel_at(const Mask *mask, const double point[AXES_2D], double pixel[AXES_2D]) {
    const double x = point[AXIS_X] - mask->center[AXIS_X], y = point[AXIS_Y] - mask->center[AXIS_Y];
    pixel[AXIS_X] = (double)mask->bitmap->width / 2 +
                    mask->pixels_per_cell[AXIS_X] * (mask->cosine * x + mask->sine * y);
    pixel[AXIS_Y] = (double)mask->bitmap->height / 2 +
                    mask->pixels_per_cell[AXIS_Y] * (mask->sine * x - mask->cosine * y);
}

// The pixels under a box, within the image. `spread` says how much of the box's width and of its
// height goes into the width in the image.
static Bounds pixel_box(const Mask *mask, const Bounds *box, const double spread[2]) {
    double middles[AXES_2D];
    mask_pixel_at(mask, (const double[]){bounds_middle(box, AXIS_X), bounds_middle(box, AXIS_Y)},
                  middles);
    const double size[] = {(double)mask->bitmap->width, (double)mask->bitmap->height};
    Bounds pixels;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double extent =
            spread[0] * bounds_extent(box, axis) + spread[1] * bounds_extent(box, other_axis(axis));
        const double middle = middles[axis], half = mask->pixels_per_cell[axis] * extent / 2;
        pixels.from[axis] = fmin(fmax(middle - half, 0), size[axis] - NARROWEST);
        pixels.to[axis] = fmax(fmin(middle + half, size[axis]), pixels.from[axis] + NARROWEST);
    }
    return pixels;
}

// The sum over all that lies above and to the left of a point: bilinear between the table's values.
static double sum_before(const Mask *mask, double x, double y) {
    const int64_t width = mask->bitmap->width;
    const int64_t column = index_min((int64_t)x, width - 1);
    const int64_t row = index_min((int64_t)y, mask->bitmap->height - 1);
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

double mask_largest_near(const Mask *mask, const double pixel[AXES_2D], double reach) {
    const Bitmap *bitmap = mask->bitmap;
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

double mask_mean(const Mask *mask, const Bounds *box) {
    // A square turns with the image and keeps its area.
    const double spread[] = {mask->cosine * mask->cosine, mask->sine * mask->sine};
    const Bounds pixels = pixel_box(mask, box, spread);
    return fmin(fmax(mean_over(mask, &pixels), 0), 1);
}

MaskCover mask_cover(const Mask *mask, const Bounds *box) {
    const double spread[] = {fabs(mask->cosine), fabs(mask->sine)};
    Bounds pixels = pixel_box(mask, box, spread);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        pixels.from[axis] = floor(pixels.from[axis]);
        pixels.to[axis] = ceil(pixels.to[axis]);
    }
    const double mean = mean_over(mask, &pixels); // exact, as the sums are whole numbers
    return mean == 0 ? MASK_CLEAR : mean == 1 ? MASK_SOLID : MASK_MIXED;
}
