#include "export/png.h"

#include <errno.h>
#include <png.h>

#include "export/file.h"

static void give_up(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void write_rows(png_structp png, png_infop info, const Image *image) {
    png_set_IHDR(png, info, image->width, image->height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // The defaults try five filters on each row and search long for matches. Pictures hold few
    // colours, so unfiltered rows repeat well as they are.
    png_set_compression_level(png, 1);
    png_set_filter(png, 0, PNG_FILTER_NONE);
    png_write_info(png, info);
    // In memory a pixel is blue, green, red and a spare byte.
    png_set_bgr(png);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int row = 0; row < image->height; row++) {
        png_write_row(png, (png_const_bytep)(image->pixels + (size_t)row * image->width));
    }
    png_write_end(png, info);
}

static bool try_to_write(png_structp png, png_infop info, FILE *stream, const Image *image) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_init_io(png, stream);
    write_rows(png, info, image);
    return true;
}

// Apart from the stream, only an allocation can fail.
int png_write(FILE *stream, const void *image) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
    png_infop info = png_create_info_struct(png);
    const bool written = info && try_to_write(png, info, stream, image);
    png_destroy_write_struct(&png, &info);
    return written ? 0 : ENOMEM;
}

Status png_save(const char *path, const Image *image, Report *report) {
    return file_write(path, png_write, image, report);
}
