#include "export/raw_frame.h"

#include <math.h>

#include "render/range.h"

typedef union {
    float value;
    uint32_t bits;
} FloatBits;

// The upper 16 bits, rounded.
static uint16_t narrowed(float value) {
    const FloatBits pixel = {.value = isnan(value) ? NAN : value};
    return (uint16_t)((pixel.bits + 0x8000) >> 16);
}

static float widened(uint16_t bits) {
    return (FloatBits){.bits = (uint32_t)bits << 16}.value;
}

size_t raw_frame_pixels(const View *view) {
    return (size_t)(view->size[AXIS_X] * view->size[AXIS_Y]);
}

size_t raw_frame_bytes(const View *view) {
    const size_t pixel =
        view->projection == PROJECTION_PERSPECTIVE ? sizeof(uint32_t) : sizeof(uint16_t);
    return sizeof(RawFrame) + raw_frame_pixels(view) * pixel;
}

void raw_frame_fill(RawFrame *raw, const Scenario *scenario, const float *values, double time) {
    const View *view = &scenario->view;
    const size_t count = raw_frame_pixels(view);
    raw->time = time;
    raw->range = view->range > 0
                     ? view->range
                     : range_estimate(view->field, range_has_near_fields(scenario), values, count);
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        raw->values[k] = narrowed(values[k]);
    }
}

void raw_frame_widen(const RawFrame *raw, const View *view, float *values) {
    const size_t count = raw_frame_pixels(view);
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        values[k] = widened(raw->values[k]);
    }
}

Image raw_frame_image(RawFrame *raw, const View *view) {
    return (Image){(int)view->size[AXIS_X], (int)view->size[AXIS_Y], (void *)raw->values};
}
