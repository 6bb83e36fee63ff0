#include "scenario/bitmap.h"

#include <png.h>

#include "scenario/limits.h"
#include "scenario/text.h"

static bool refuse_image(const png_image *image, Complaint *complaint) {
    return complain(complaint, "cannot read the image (%s); save it as a PNG again",
                    phrase_excerpt(image->message).text);
}

static bool decode(png_image *image, Pool *pool, Bitmap *bitmap, Complaint *complaint) {
    const size_t pixels = (size_t)image->width * image->height;
    image->format = PNG_FORMAT_GA;
    // Otherwise 16-bit greys would count as linear light, and 8-bit ones not.
    image->flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    uint8_t *fill = pool_allocate(pool, pixels, 1);
    uint8_t(*grey_alpha)[2] = calloc(pixels, sizeof *grey_alpha);
    const bool decoded =
        fill && grey_alpha && png_image_finish_read(image, NULL, grey_alpha, 0, NULL);
    if (decoded) {
        for (size_t k = 0; k < pixels; k++) {
            fill[k] = (uint8_t)(((255 - grey_alpha[k][0]) * grey_alpha[k][1] + 127) / 255);
        }
        *bitmap = (Bitmap){fill, image->width, image->height};
    } else if (fill && grey_alpha) {
        refuse_image(image, complaint);
    } else {
        complain(complaint, "there is not enough memory for the image; scale it down");
    }
    free(grey_alpha);
    return decoded;
}

bool bitmap_load(const char *path, double most_pixels, Pool *pool, Bitmap *bitmap,
                 Complaint *complaint) {
    size_t size = 0;
    char *bytes = file_read_bytes(path, &size, complaint);
    if (!bytes) {
        return false;
    }
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool loaded = false;
    if (!png_image_begin_read_from_memory(&image, bytes, size)) {
        refuse_image(&image, complaint);
    } else if ((double)image.width * image.height > most_pixels) {
        complain(complaint, "%u x %u pixels pass the limit of %d for all images; scale it down",
                 image.width, image.height, LIMIT_PIXELS);
    } else {
        loaded = decode(&image, pool, bitmap, complaint);
    }
    png_image_free(&image);
    free(bytes);
    return loaded;
}
