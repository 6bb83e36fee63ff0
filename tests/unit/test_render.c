// Colour maps, the colour range and the camera.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#include "core/constants.h"
#include "render/camera.h"
#include "render/palette.h"
#include "render/range.h"

enum { MIDDLE = PALETTE_LEVELS / 2, TOP = PALETTE_LEVELS - 1 };

// CIE L*, from 0 to 100: a measure that is independent of the OKLab in which the maps are built.
static double lightness(Color color) {
    static const double weights[] = {0.0722, 0.7152, 0.2126};
    double luminance = 0;
    for (int k = 0; k < 3; k++) {
        const double coded = (color >> 8 * k & 255) / 255.0;
        luminance +=
            weights[k] * (coded < 0.04 ? coded / 12.92 : pow((coded + 0.055) / 1.055, 2.4));
    }
    return luminance > 0.008856 ? 116 * cbrt(luminance) - 16 : 903.3 * luminance;
}

static Palette palette_of(ViewField field, Colormap colormap, Scale scale) {
    Palette palette;
    palette_build(&(View){.field = field, .colormap = colormap, .scale = scale}, &palette);
    return palette;
}

static Color color_of(const Palette *palette, double range, float value) {
    Color color;
    palette_apply(palette, range, &value, 1, &color);
    return color;
}

static void lightness_changes_one_way_with_the_magnitude(void **state) {
    (void)state;
    for (Colormap map = COLORMAP_AUTO; map < COLORMAP_COUNT; map++) {
        const Palette palette = palette_of(VIEW_ENERGY, map, SCALE_LINEAR);
        const double sign = map == COLORMAP_DAY ? -1 : 1;
        for (int level = 30; level < PALETTE_LEVELS; level += 30) {
            const double change =
                lightness(palette.colors[level]) - lightness(palette.colors[level - 30]);
            assert_true(sign * change > 1.5 && sign * change < 9);
        }
    }
}

static void both_signs_look_equally_strong(void **state) {
    (void)state;
    for (Colormap map = COLORMAP_NIGHT; map <= COLORMAP_DAY; map++) {
        const Palette palette = palette_of(VIEW_EZ, map, SCALE_LINEAR);
        for (int k = 0; k <= MIDDLE; k++) {
            assert_float_equal(lightness(palette.colors[MIDDLE + k]),
                               lightness(palette.colors[MIDDLE - k]), 3);
        }
    }
}

static void zero_is_in_the_middle_and_the_ends_saturate(void **state) {
    (void)state;
    const Palette palette = palette_of(VIEW_HZ, COLORMAP_AUTO, SCALE_LINEAR);
    assert_int_equal(color_of(&palette, 2, 0), palette.colors[MIDDLE]);
    assert_int_equal(color_of(&palette, 2, 0.8F), palette.colors[MIDDLE + 102]);
    assert_int_equal(color_of(&palette, 2, 1e30F), palette.colors[TOP]);
    assert_int_equal(color_of(&palette, 2, -2), palette.colors[0]);
    assert_int_equal(color_of(&palette, 0, 1), palette.colors[MIDDLE]);
    assert_int_equal(color_of(&palette, 2, NAN), palette.theme->paper);
}

static void decibels_count_power(void **state) {
    (void)state;
    const Palette amplitude = palette_of(VIEW_EZ, COLORMAP_GRAY, SCALE_DB);
    const Palette power = palette_of(VIEW_INTENSITY, COLORMAP_GRAY, SCALE_DB);
    for (int decibels = 0; decibels <= DECIBEL_SPAN; decibels += 2) {
        const Color expected = amplitude.colors[TOP - TOP * decibels / DECIBEL_SPAN];
        assert_int_equal(color_of(&amplitude, 3, (float)(-3 * pow(10, -decibels / 20.0))),
                         expected);
        assert_int_equal(color_of(&power, 3, (float)(3 * pow(10, -decibels / 10.0))), expected);
    }
    assert_int_equal(color_of(&power, 3, 0), power.colors[0]);
    assert_int_equal(color_of(&power, 3, NAN), power.theme->paper);
}

static void a_few_large_values_do_not_set_the_range(void **state) {
    (void)state;
    enum { COUNT = 10000 };
    float values[COUNT] = {0};
    assert_true(range_estimate(VIEW_EZ, false, values, COUNT) == 0);
    for (int k = 0; k < COUNT; k++) {
        values[k] = k % 3 ? 2 * sinf((float)k) : NAN;
    }
    values[1] = -40;
    assert_float_equal(range_estimate(VIEW_EZ, false, values, COUNT), 2, 0.07);
    assert_float_equal(range_estimate(VIEW_EPSILON, false, values, COUNT), 40, 0);
}

static void the_camera_turns_anticlockwise_with_y_up(void **state) {
    (void)state;
    const Grid grid = {.from = {1, 2}, .to = {5, 4}};
    const View view = {.size = {200, 400}, .rotate = PI / 2};
    const Camera camera = camera_of_frame(&view, &grid, 0);
    const Spot right = camera_spot(&camera, (const double[]){5, 3});
    const Spot top = camera_spot(&camera, (const double[]){3, 4});
    assert_true(hypot(right.x - 100, right.y) < 1e-9 && hypot(top.x, top.y - 200) < 1e-9);
    double point[AXES_2D];
    camera_point(&camera, top, point);
    assert_true(hypot(point[AXIS_X] - 3, point[AXIS_Y] - 4) < 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lightness_changes_one_way_with_the_magnitude),
        cmocka_unit_test(both_signs_look_equally_strong),
        cmocka_unit_test(zero_is_in_the_middle_and_the_ends_saturate),
        cmocka_unit_test(decibels_count_power),
        cmocka_unit_test(a_few_large_values_do_not_set_the_range),
        cmocka_unit_test(the_camera_turns_anticlockwise_with_y_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
