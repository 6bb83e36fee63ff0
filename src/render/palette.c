#include "render/palette.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "render/quantity.h"

enum { STOP_COUNT = 9, CHANNELS = 3 };

typedef struct {
    double at[CHANNELS];
} Triple;

// Evenly spaced stops. Night and day change lightness at one rate on both sides of zero. Inferno
// and viridis are samples of the CC0 maps by van der Walt, Smith and Firing.
static const Color STOPS[COLORMAP_COUNT][STOP_COUNT] = {
    [COLORMAP_NIGHT] = {0xB9F1FF, 0x45B1F7, 0x176BC2, 0x132F68, 0x05060A, 0x5E1A14, 0xB1430F,
                        0xF08C25, 0xFFE5A1},
    [COLORMAP_DAY] = {0x123F8C, 0x2C6FBB, 0x689FD8, 0xB0CDEC, 0xFAFAFA, 0xF2BDAB, 0xDD7F66,
                      0xB84233, 0x80101C},
    [COLORMAP_INFERNO] = {0x000004, 0x210C4A, 0x57106E, 0x8A226A, 0xBC3754, 0xE45A31, 0xF98E09,
                          0xF9CB35, 0xFCFFA4},
    [COLORMAP_VIRIDIS] = {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962,
                          0xADDC30, 0xFDE725},
    [COLORMAP_GRAY] = {0x040404, 0x1B1B1B, 0x373737, 0x555555, 0x747474, 0x959595, 0xB7B7B7,
                       0xDADADA, 0xFFFFFF},
};

// OKLab is a linear map of the cube roots of the cone responses, so a straight line between those
// roots is a straight line in OKLab. The matrices are Ottosson's, for linear sRGB.
static const double TO_CONES[CHANNELS][CHANNELS] = {{0.4122214708, 0.5363325363, 0.0514459929},
                                                    {0.2119034982, 0.6806995451, 0.1073969566},
                                                    {0.0883024619, 0.2817188376, 0.6299787005}};
static const double FROM_CONES[CHANNELS][CHANNELS] = {{4.0767416621, -3.3077115913, 0.2309699292},
                                                      {-1.2684380046, 2.6097574011, -0.3413193965},
                                                      {-0.0041960863, -0.7034186147, 1.7076147010}};

static double dot(const double row[CHANNELS], Triple column) {
    return row[0] * column.at[0] + row[1] * column.at[1] + row[2] * column.at[2];
}

static Triple cone_roots(Color color) {
    Triple light, roots;
    for (int k = 0; k < CHANNELS; k++) {
        const double coded = (color >> (16 - 8 * k) & 255) / 255.0;
        light.at[k] = coded <= 0.04045 ? coded / 12.92 : pow((coded + 0.055) / 1.055, 2.4);
    }
    for (int k = 0; k < CHANNELS; k++) {
        roots.at[k] = cbrt(dot(TO_CONES[k], light));
    }
    return roots;
}

static Color blend(Color from, Color to, double share) {
    const Triple a = cone_roots(from), b = cone_roots(to);
    Triple cones;
    for (int k = 0; k < CHANNELS; k++) {
        cones.at[k] = pow(a.at[k] + share * (b.at[k] - a.at[k]), 3);
    }
    Color color = 0;
    for (int k = 0; k < CHANNELS; k++) {
        const double light = fmin(fmax(dot(FROM_CONES[k], cones), 0), 1);
        const double coded =
            light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
        color = color << 8 | (Color)lround(255 * coded);
    }
    return color;
}

static bool is_centered(const View *view) {
    return field_quantity(view->field).is_signed && view->scale == SCALE_LINEAR;
}

Colormap palette_colormap(const View *view) {
    if (view->colormap != COLORMAP_AUTO) {
        return view->colormap;
    }
    if (view->field == VIEW_EPSILON) {
        return COLORMAP_VIRIDIS;
    }
    return is_centered(view) ? COLORMAP_NIGHT : COLORMAP_INFERNO;
}

const Theme *palette_theme(const View *view) {
    return view->colormap == COLORMAP_DAY ? &light_theme : &dark_theme;
}

bool palettes_equal(const View *a, const View *b) {
    return a->field == b->field && a->scale == b->scale && a->colormap == b->colormap;
}

void palette_build(const View *view, Palette *palette) {
    const Colormap map = palette_colormap(view);
    const double per_decade = field_quantity(view->field).is_signed ? 20 : 10;
    palette->centered = is_centered(view);
    palette->decibels_per_decade = view->scale == SCALE_DB ? per_decade : 0;
    palette->theme = palette_theme(view);
    palette->colors[PALETTE_LEVELS] = palette->theme->paper;

    // A magnitude takes only the positive half of a map that has two.
    const bool two_sided = map == COLORMAP_NIGHT || map == COLORMAP_DAY;
    const double last = STOP_COUNT - 1, first = two_sided && !palette->centered ? last / 2 : 0;
    for (int level = 0; level < PALETTE_LEVELS; level++) {
        const double place = first + (last - first) * level / (PALETTE_LEVELS - 1);
        const int stop = (int)fmin(place, last - 1);
        palette->colors[level] = blend(STOPS[map][stop], STOPS[map][stop + 1], place - stop);
    }
}

// A float's bits are its log2, straight between the powers of two. Adding the bulge in between
// leaves an error of 0.001, a twentieth of a level.
SHARED_INLINE float quick_log2(float magnitude) {
    int32_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    const float m = (float)(bits & 0x7FFFFF) * 0x1p-23F;
    return (float)bits * 0x1p-23F - 127 + m * (1 - m) * (0.42286F - 0.15639F * m);
}

// The level of x is offset + slope x, cut off at the ends of the map.
typedef struct {
    float inverse_range, offset, slope;
} Ramp;

SHARED_INLINE void find_levels(Ramp ramp, bool decibels, const float *values, size_t count,
                               uint32_t *levels) {
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        const float share = values[k] * ramp.inverse_range;
        const float level =
            ramp.offset + ramp.slope * (decibels ? quick_log2(fabsf(share)) : share);
        const float above_foot = level > 0 ? level : 0;
        const float within = above_foot < PALETTE_LEVELS - 1 ? above_foot : PALETTE_LEVELS - 1;
        levels[k] = (uint32_t)(int32_t)(isnan(share) ? PALETTE_LEVELS : within);
    }
}

void palette_apply(const Palette *palette, double range, const float *values, size_t count,
                   Color *colors) {
    const float top = PALETTE_LEVELS - 1, zero = palette->centered ? top / 2 : 0;
    const float inverse = range > FLT_MIN ? (float)(1 / range) : 0;
    const float per_octave = (float)(top * palette->decibels_per_decade * log10(2) / DECIBEL_SPAN);
    if (per_octave > 0) {
        find_levels((Ramp){inverse, top + 0.5F, per_octave}, true, values, count, colors);
    } else {
        find_levels((Ramp){inverse, zero + 0.5F, top - zero}, false, values, count, colors);
    }
    for (size_t k = 0; k < count; k++) {
        colors[k] = palette->colors[colors[k]];
    }
}
