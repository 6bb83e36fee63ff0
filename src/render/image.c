#include "render/image.h"

#include <stdlib.h>

Status image_create(int width, int height, Image *image, Report *report) {
    *image = (Image){width, height, calloc((size_t)width * (size_t)height, sizeof(uint32_t))};
    return image->pixels ? STATUS_OK : report_out_of_memory(report);
}

void image_free(Image *image) {
    free(image->pixels);
    *image = (Image){0};
}
