// libpng's simplified interface would do, but it scrambles interlaced 16-bit images.
#include "scenario/bitmap.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include "scenario/limits.h"
#include "scenario/text.h"

typedef struct {
    png_structp png;
    png_infop info;
    uint8_t (*grey_alpha)[2];
    size_t width, height;
    Complaint *complaint;
} Decoder;

static void give_up(png_structp png, png_const_charp message) {
    complain(png_get_error_ptr(png), "cannot read the image (%s); save it as a PNG again",
             phrase_excerpt(message).text);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static bool read_pixels(Decoder *decoder, double most_pixels) {
    png_structp png = decoder->png;
    png_read_info(png, decoder->info);
    decoder->width = png_get_image_width(png, decoder->info);
    decoder->height = png_get_image_height(png, decoder->info);
    if ((double)decoder->width * (double)decoder->height > most_pixels) {
        return complain(decoder->complaint,
                        "%zu x %zu pixels pass the limit of %d for all images; scale it down",
                        decoder->width, decoder->height, LIMIT_PIXELS);
    }
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_rgb_to_gray(png, PNG_ERROR_ACTION_NONE, PNG_RGB_TO_GRAY_DEFAULT,
                        PNG_RGB_TO_GRAY_DEFAULT);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    const size_t passes = (size_t)png_set_interlace_handling(png);
    png_read_update_info(png, decoder->info);
    decoder->grey_alpha = calloc(decoder->height, png_get_rowbytes(png, decoder->info));
    for (size_t k = 0; decoder->grey_alpha && k < passes * decoder->height; k++) {
        png_read_row(png, decoder->grey_alpha[k % decoder->height * decoder->width], NULL);
    }
    return true;
}

static bool decode(Decoder *decoder, FILE *file, double most_pixels) {
    if (setjmp(png_jmpbuf(decoder->png))) {
        return false;
    }
    png_init_io(decoder->png, file);
    return read_pixels(decoder, most_pixels);
}

// The mean fill of the grey areas. Antialiased edges are grey on purpose, so only pixels close to
// the next count. 0 if those are under a hundredth of what is filled.
static double mean_partial_fill(const uint8_t *fill, size_t pixels) {
    enum { NEARLY_EMPTY = 12, NEARLY_FULL = 243, ALIKE = 4 };
    double filled = 0, partial = 0, sum = 0;
    for (size_t k = 0; k < pixels; k++) {
        const bool is_even = abs(fill[k] - fill[(k + 1) % pixels]) <= ALIKE;
        const bool counts = fill[k] > NEARLY_EMPTY && fill[k] < NEARLY_FULL && is_even;
        filled += fill[k] > NEARLY_EMPTY;
        partial += counts;
        sum += counts ? fill[k] : 0;
    }
    return partial > filled / 100 ? sum / partial / UINT8_MAX : 0;
}

static bool keep_fill(const Decoder *decoder, Pool *pool, Bitmap *bitmap) {
    const size_t pixels = decoder->width * decoder->height;
    uint8_t *fill = decoder->grey_alpha ? pool_allocate(pool, pixels, 1) : NULL;
    if (!fill) {
        return false;
    }
    for (size_t k = 0; k < pixels; k++) {
        const uint8_t *pixel = decoder->grey_alpha[k];
        fill[k] = (uint8_t)(((255 - pixel[0]) * pixel[1] + 127) / 255);
    }
    const bool has_color = png_get_rgb_to_gray_status(decoder->png) != 0;
    *bitmap = (Bitmap){fill, (int64_t)decoder->width, (int64_t)decoder->height,
                       has_color ? mean_partial_fill(fill, pixels) : 0};
    return true;
}

bool bitmap_load(const char *path, double most_pixels, Pool *pool, Bitmap *bitmap,
                 Complaint *complaint) {
    size_t size = 0;
    char *bytes = file_read_bytes(path, &size, complaint);
    if (!bytes) {
        return false;
    }
    FILE *file = fmemopen(bytes, size, "rb");
    Decoder decoder = {
        .png = png_create_read_struct(PNG_LIBPNG_VER_STRING, complaint, give_up, ignore_warning),
        .complaint = complaint};
    decoder.info = png_create_info_struct(decoder.png);
    const bool loaded = file && decoder.info && decode(&decoder, file, most_pixels) &&
                        keep_fill(&decoder, pool, bitmap);
    if (!loaded && !*complaint->text) {
        complain(complaint, "there is not enough memory for the image; scale it down");
    }
    png_destroy_read_struct(&decoder.png, &decoder.info, NULL);
    free(decoder.grey_alpha);
    if (file) {
        fclose(file);
    }
    free(bytes);
    return loaded;
}
