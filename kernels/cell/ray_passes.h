// A picture in perspective takes three passes, which cast rays only where they add something. The
// field varies slowly from one pixel to the next, and solids and lines do not.
#pragma once

#include "cell/ray_pixel.h"

typedef enum {
    PASS_COARSE, // casts the pixels in even columns of even rows
    PASS_FILL,   // interpolates or casts the others, in the same picture
    PASS_EDGES   // copies that picture, and casts more rays on the edges of solids
} RayPass;

// Bytes of a pixel that differ by this much mark an edge: of a solid, and of any colour.
enum { SOLIDS_STEP = 7, COLOR_STEP = 24 };
#define FAINT_STROKE 0.05F

SHARED_INLINE bool bytes_differ(uint32_t a, uint32_t b, int shift, int step) {
    const int difference = (int)(a >> shift & 255) - (int)(b >> shift & 255);
    return difference >= step || difference <= -step;
}

SHARED_INLINE bool pixels_differ(uint32_t a, uint32_t b) {
    return bytes_differ(a, b, 24, SOLIDS_STEP) || bytes_differ(a, b, 16, COLOR_STEP) ||
           bytes_differ(a, b, 8, COLOR_STEP) || bytes_differ(a, b, 0, COLOR_STEP);
}

// Of each byte, rounded up or down.
SHARED_INLINE uint32_t pixels_mean(uint32_t a, uint32_t b, bool rounds_up) {
    const uint32_t half = ((a ^ b) & 0xFEFEFEFEU) >> 1;
    return rounds_up ? (a | b) - half : (a & b) + half;
}

// Whether a line of its tile, if it went on, would cover the pixel, or unless it is faint, one
// beside it.
SHARED_INLINE bool pixel_is_near_stroke(const RayRequest *request, int column, int row) {
    const float x = (float)column + 0.5F, y = (float)row + 0.5F;
    const Strokes *strokes = &request->strokes;
    const int tile = stroke_tile(request, x, y);
    bool is_near = false;
    for (uint32_t n = strokes->starts[tile]; n < strokes->starts[tile + 1]; n++) {
        const Stroke *stroke = &strokes->items[strokes->members[n]];
        const float reach =
            stroke->radius +
            (stroke->color.of[OPACITY] < FAINT_STROKE ? 0.5F : (float)STROKE_MARGIN);
        const float dx = stroke->x[1] - stroke->x[0], dy = stroke->y[1] - stroke->y[0];
        const float area = (x - stroke->x[0]) * dy - (y - stroke->y[0]) * dx;
        is_near |= area * area <= reach * reach * (dx * dx + dy * dy);
    }
    return is_near;
}

// Gives the mean of the coarse pixels around one, if they are alike.
SHARED_INLINE bool pixel_interpolate(const RayRequest *request, const uint32_t *rough, int column,
                                     int row, uint32_t *mean) {
    const int beside = column % 2, apart = row % 2 * request->width;
    if (column + beside == request->width || row + row % 2 == request->height) {
        return false;
    }
    const uint32_t *own = rough + (size_t)row * request->width + column;
    const uint32_t a = own[-apart - beside], b = own[-apart + beside];
    const uint32_t c = own[apart - beside], d = own[apart + beside];
    *mean = pixels_mean(pixels_mean(a, d, true), pixels_mean(b, c, true), false);
    return (a == d || !pixels_differ(a, d)) && (b == c || !pixels_differ(b, c)) &&
           !pixel_is_near_stroke(request, column, row);
}

// A steady slope, as on a curved face, is no edge.
SHARED_INLINE bool solids_jump(const uint32_t *own, int offset) {
    const int bend = (int)(own[-offset] >> 24) + (int)(own[offset] >> 24) - 2 * (int)(*own >> 24);
    return bend >= SOLIDS_STEP || bend <= -SOLIDS_STEP;
}

SHARED_INLINE bool pixel_is_on_edge(const RayRequest *request, const uint32_t *rough, int column,
                                    int row) {
    const int width = request->width;
    const uint32_t *own = rough + (size_t)row * width + column;
    return solids_jump(own, column > 0 && column + 1 < width) ||
           solids_jump(own, row > 0 && row + 1 < request->height ? width : 0);
}

// Writes one pixel of `rough`, or in the last pass of `pixels`. With no field rays are cheap, so
// none is saved.
SHARED_INLINE void pass_pixel(const RayRequest *request, const LevelPair *pairs, RayPass pass,
                              int column, int row, uint32_t *rough, uint32_t *pixels) {
    const size_t n = (size_t)row * request->width + column;
    const bool is_coarse = column % 2 == 0 && row % 2 == 0;
    if (pass != PASS_EDGES && is_coarse != (pass == PASS_COARSE)) {
        return;
    }
    uint32_t pixel = pass == PASS_EDGES ? rough[n] : 0;
    const bool casts =
        pass == PASS_EDGES
            ? pixel_is_on_edge(request, rough, column, row)
            : is_coarse || !pairs || !pixel_interpolate(request, rough, column, row, &pixel);
    (pass == PASS_EDGES ? pixels : rough)[n] =
        casts ? ray_pixel(request, pairs, column, row, pass == PASS_EDGES) : pixel;
}
