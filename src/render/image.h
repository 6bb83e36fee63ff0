// A picture in memory.
#pragma once

#include <stdint.h>

#include "core/report.h"

// Rows run from the top, with no padding. A pixel is 0xRRGGBB; its top byte means nothing.
typedef struct {
    int width, height;
    uint32_t *pixels;
} Image;

// A part of a picture, in pixels from its top left corner.
typedef struct {
    double x, y, width, height;
} Rect;

// The image starts black.
Status image_create(int width, int height, Image *image, Report *report);
void image_free(Image *image);
