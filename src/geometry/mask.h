// An image shape on the grid: how much material it puts in any box. Lengths are in cells, from the
// low corner of the domain.
#pragma once

#include "geometry/patch.h"

typedef struct {
    const Bitmap *bitmap;
    double center[AXES_2D], cosine, sine;
    double pixels_per_cell[AXES_2D];
    double *sums; // the summed-area table, with a row and a column of zeros first
} Mask;

// In pixels: how far those of a conductor reach past their squares.
static const double PIXEL_OVERLAP = 1e-3;

typedef enum { MASK_CLEAR, MASK_MIXED, MASK_SOLID } MaskCover;

// Without `sums`, which only the two calls for points can do without.
Mask mask_of(const Shape *image, const Grid *grid);
// False if memory ran out.
bool mask_add_sums(Mask *mask, Pool *pool);

// A point's column and row, in pixels from the image's top left corner.
void mask_pixel_at(const Mask *mask, const double point[AXES_2D], double pixel[AXES_2D]);
// The largest fill, from 0 to 1, among the pixels within `reach` pixels, which is under half a one.
double mask_largest_near(const Mask *mask, const double pixel[AXES_2D], double reach);
// The mean fill over the part of a small box that lies within the image.
double mask_mean(const Mask *mask, const Bounds *box);
MaskCover mask_cover(const Mask *mask, const Bounds *box);
