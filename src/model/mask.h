// An image shape on the grid: how much material it puts in any box. Lengths are in cells, from the
// low corner of the domain.
#pragma once

#include "model/patch.h"

typedef struct {
    const Bitmap *bitmap;
    double center[PLANE_AXES], cosine, sine;
    double pixels_per_cell[PLANE_AXES];
    double *sums; // the summed-area table, with a row and a column of zeros first
} Mask;

typedef enum { MASK_CLEAR, MASK_MIXED, MASK_SOLID } MaskCover;

// Without `sums`, which only mask_at can do without.
Mask mask_of(const Shape *image, const Grid *grid);
// False if memory ran out.
bool mask_add_sums(Mask *mask, Pool *pool);

// The fill of the nearest pixel, from 0 to 1.
double mask_at(const Mask *mask, const double point[PLANE_AXES]);
// The mean fill over the part of a small box that lies within the image.
double mask_mean(const Mask *mask, const Bounds *box);
MaskCover mask_cover(const Mask *mask, const Bounds *box);
