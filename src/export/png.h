#pragma once

#include <stdio.h>

#include "core/report.h"
#include "render/image.h"

// Writes an 8-bit RGB file, tuned for speed. Threads may call it at once, each with its own report.
Status png_save(const char *path, const Image *image, Report *report);
// The same as a FileWriter of an Image.
int png_write(FILE *stream, const void *image);
