// Plots of made-up results, read back from their pixels.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/constants.h"
#include "plot/chart.h"
#include "plot/plot.h"

enum { WIDTH = 900, HEIGHT = 500, FONT = 18, MOST_COLUMNS = 8 };

typedef struct {
    Pool pool;
    Report report;
    Image image;
    Figure figure;
} Desk;

static int set_up(void **state) {
    static Desk desk;
    desk = (Desk){0};
    *state = &desk;
    if (image_create(WIDTH, HEIGHT, &desk.image, &desk.report) != STATUS_OK) {
        return -1;
    }
    desk.figure = (Figure){canvas_open(&desk.image), {0, 0, WIDTH, HEIGHT}, &light_theme, FONT};
    canvas_box(desk.figure.canvas, desk.figure.box, 0, light_theme.paper, 1);
    return 0;
}

static int tear_down(void **state) {
    Desk *desk = *state;
    const Status status = canvas_close(desk->figure.canvas, &desk->report);
    image_free(&desk->image);
    pool_free(&desk->pool);
    report_free(&desk->report);
    return (int)status;
}

static Color color_at(const Image *image, Spot spot) {
    return image->pixels[(int)spot.y * image->width + (int)spot.x] & 0xFFFFFF;
}

// The bounds of the pixels of one colour.
static void find_color(const Image *image, Color color, Interval *x, Interval *y) {
    *x = *y = EMPTY_INTERVAL;
    for (int row = 0; row < image->height; row++) {
        for (int column = 0; column < image->width; column++) {
            if (color_at(image, (Spot){column, row}) == color) {
                interval_add(x, column);
                interval_add(y, row);
            }
        }
    }
}

static double *ramp(Desk *desk, size_t count, double first, double step) {
    double *values = pool_allocate(&desk->pool, count + 1, sizeof *values);
    for (size_t k = 0; k < count; k++) {
        values[k] = first + (double)k * step;
    }
    return values;
}

static Chart flat_chart(Desk *desk, size_t count) {
    return (Chart){.x_axis = {.label = "Time", .unit = "s"},
                   .y_axis = {.label = "Ez", .unit = "V/m"},
                   .count = count,
                   .x = ramp(desk, count, 0, 1),
                   .curves = {{.values = ramp(desk, count, 0, 0)}},
                   .curve_count = 1};
}

static void ticks_are_round_and_in_engineering_units(void **state) {
    (void)state;
    static const struct {
        const char *unit;
        Interval span;
        const char *title, *first, *last;
    } CASES[] = {
        {"m", {1.5e-6, 1.6e-6}, "A (µm)", "1.50", "1.60"},
        {"Hz", {2.31e9, 5.9e9}, "A (GHz)", "3", "5"},
        {"V/m", {-0.03, 0.021}, "A (mV/m)", "−30", "20"},
        {"dB", {-4000, 0}, "A (dB)", "−4000", "0"},
        {"°", {-198, 198}, "A (°)", "−180", "180"},
        {"", {0, 3e-7}, "A (10⁻⁹)", "0", "300"},
        {"W/m", {0, 5e-23}, "A (10⁻²⁴ W/m)", "0", "50"},
        {"W/m", {0, 0}, "A (W/m)", "−1.0", "1.0"},
        {"Hz", {1e9, 1e9}, "A (GHz)", "0.90", "1.10"},
    };
    for (size_t k = 0; k < COUNT_OF(CASES); k++) {
        const Ruler ruler = ruler_create("A", CASES[k].unit, CASES[k].span, 6);
        assert_string_equal(ruler.title, CASES[k].title);
        assert_string_equal(ruler_tick_text(&ruler, 0).text, CASES[k].first);
        assert_string_equal(ruler_tick_text(&ruler, ruler.count - 1).text, CASES[k].last);
    }
}

static void a_curve_passes_through_its_points(void **state) {
    Desk *desk = *state;
    Chart chart = flat_chart(desk, 40);
    chart.curves[0].values = ramp(desk, chart.count, 3, -0.1);
    const Axes axes = chart_draw(&desk->figure, &chart);
    const Spot early = axes_spot(&axes, 10, 2), late = axes_spot(&axes, 30, 0);
    assert_true(early.x < late.x && early.y < late.y);
    assert_int_not_equal(color_at(&desk->image, early), light_theme.paper);
    Interval x, y;
    find_color(&desk->image, light_theme.series[0], &x, &y);
    assert_true(fabs(y.low - axes_spot(&axes, 0, 3).y) < 6);
    assert_true(fabs(y.high - axes_spot(&axes, 39, -0.9).y) < 6);
}

static void one_peak_among_a_million_points_shows(void **state) {
    Desk *desk = *state;
    Chart chart = flat_chart(desk, 1000000);
    double *values = ramp(desk, chart.count, 0, 0);
    values[654321] = 7;
    chart.curves[0].values = values;
    const Axes axes = chart_draw(&desk->figure, &chart);
    assert_int_equal(color_at(&desk->image, axes_spot(&axes, 654321, 6.5)), light_theme.series[0]);
}

static void unreliable_points_are_shaded_and_do_not_set_the_scale(void **state) {
    Desk *desk = *state;
    Chart chart = flat_chart(desk, 41);
    double *values = ramp(desk, chart.count, 0, 0.025), *reliable = ramp(desk, chart.count, 1, 0);
    for (size_t k = 30; k < chart.count; k++) {
        values[k] = 1e30;
        reliable[k] = 0;
    }
    chart.curves[0].values = values;
    chart.reliable = reliable;
    const Axes axes = chart_draw(&desk->figure, &chart);
    assert_true(axes.y.span.high < 1);
    assert_int_equal(color_at(&desk->image, axes_spot(&axes, 29, 0.05)), light_theme.paper);
    assert_int_not_equal(color_at(&desk->image, axes_spot(&axes, 31, 0.05)), light_theme.paper);
}

static void the_error_band_surrounds_the_extrapolated_values(void **state) {
    Desk *desk = *state;
    Chart chart = flat_chart(desk, 41);
    chart.curves[0].extrapolated = ramp(desk, chart.count, 5, 0);
    chart.curves[0].error = ramp(desk, chart.count, 1, 0);
    const Axes axes = chart_draw(&desk->figure, &chart);
    assert_int_equal(color_at(&desk->image, axes_spot(&axes, 12, 3.8)), light_theme.paper);
    assert_int_not_equal(color_at(&desk->image, axes_spot(&axes, 12, 4.2)), light_theme.paper);
    assert_int_not_equal(color_at(&desk->image, axes_spot(&axes, 12, 5.8)), light_theme.paper);
}

static const Monitor MONITOR = {.section = {.name = "test"}};
static const Scenario SCENARIO = {.name = "scene", .material_count = 1};
static const AxisLayout AXES[] = {{.cell = 1, .domain_cells = 8}, {.cell = 1, .domain_cells = 6}};

static const char *const COLUMN_NAMES[][MOST_COLUMNS] = {
    [RESULT_PROBE] = {"time_s", "ez", "hx", "hy"},
    [RESULT_PROBE_SPECTRUM] = {"hz", "m", "ez_abs", "ez_phase_deg", "reliable"},
    [RESULT_FIELD] = {"hz", "m", "reliable"},
    [RESULT_FLUX] = {"hz", "m", "power", "reliable"},
    [RESULT_TRANSMISSION] = {"hz", "m", "r", "t", "a", "reliable"},
    [RESULT_SCATTERING] = {"hz", "m", "scattering", "absorption", "extinction", "reliable"},
    [RESULT_FARFIELD] = {"hz", "m", "angle_deg", "value", "value_db", "reliable"},
    [RESULT_PORT] = {"hz", "m", "n_eff", "s_abs", "s_db", "s_phase_deg", "reliable"},
    [RESULT_RESONANCE] = {"hz", "m", "q", "amplitude", "error", "volume", "profile_error"},
    [RESULT_DIFFRACTION] = {"hz", "m", "order", "r", "t", "reliable"},
};

// Every number but the frequency is `value`.
static Result constant_result(Desk *desk, ResultKind kind, size_t rows, double value) {
    Result result = {.kind = kind, .monitor = &MONITOR, .row_count = rows, .map_count = 1};
    result.columns = pool_allocate(&desk->pool, MOST_COLUMNS, sizeof(Column));
    for (const char *const *name = COLUMN_NAMES[kind]; *name != NULL; name++) {
        result.columns[result.column_count++] = (Column){
            .name = *name, .label = *name, .unit = "", .values = ramp(desk, rows, value, 0)};
    }
    result.columns[0].values = ramp(desk, rows, 1e9, 1e7);
    result.maps = pool_allocate(&desk->pool, 1, sizeof(FieldMap));
    *result.maps = (FieldMap){"ez",
                              "Ez",
                              "V/m",
                              {{ramp(desk, 9, 0, 1), 9}, {ramp(desk, 7, 0, 1), 7}},
                              pool_allocate(&desk->pool, rows * 9 * 7 + 1, sizeof(double complex))};
    return result;
}

static void draw(const Desk *desk, const Result *result) {
    const Grid grid = grid_create(POLARIZATION_TM, AXES);
    assert_true(plot_draw(&desk->figure, result, &SCENARIO, &grid));
    assert_int_equal(cairo_status(desk->figure.canvas), CAIRO_STATUS_SUCCESS);
}

static void every_kind_takes_any_data_in_any_box(void **state) {
    static const size_t ROWS[] = {0, 1, 2, 30};
    static const double VALUES[] = {0, 1, -300, 1e-300, 1e30};
    static const Rect BOXES[] = {{20, 20, 860, 300}, {20, 20, 300, 160}, {20, 20, 9, 5}};
    Desk *desk = *state;
    size_t turn = 0;
    for (ResultKind kind = 0; kind <= RESULT_DIFFRACTION; kind++) {
        for (size_t k = 0; k < COUNT_OF(ROWS) * COUNT_OF(BOXES); k++, turn++) {
            const Result result = constant_result(desk, kind, ROWS[k % COUNT_OF(ROWS)],
                                                  VALUES[turn % COUNT_OF(VALUES)]);
            desk->figure.box = BOXES[k / COUNT_OF(ROWS)];
            draw(desk, &result);
        }
    }
    for (int column = 0; column < WIDTH; column++) {
        assert_int_equal(color_at(&desk->image, (Spot){column, 19}), light_theme.paper);
        assert_int_equal(color_at(&desk->image, (Spot){column, 320}), light_theme.paper);
    }
}

// The power rises with the frequency, and the rows come in no order.
static double height_of_left_end(Desk *desk, double hertz) {
    enum { ROWS = 23 };
    const Result result = constant_result(desk, RESULT_FLUX, ROWS, 1);
    for (size_t row = 0; row < ROWS; row++) {
        const double rise = (double)((7 * row + 5) % ROWS) / ROWS;
        result.columns[0].values[row] = hertz * (1 + rise);
        result.columns[1].values[row] = SPEED_OF_LIGHT / result.columns[0].values[row];
        result.columns[2].values[row] = rise;
    }
    canvas_box(desk->figure.canvas, desk->figure.box, 0, light_theme.paper, 1);
    draw(desk, &result);
    Interval x, y;
    find_color(&desk->image, light_theme.series[0], &x, &y);
    double row = y.low;
    while (color_at(&desk->image, (Spot){x.low, row}) != light_theme.series[0]) {
        row++;
    }
    return (y.high - row) / (y.high - y.low);
}

static void radio_goes_by_frequency_and_light_by_wavelength(void **state) {
    assert_true(height_of_left_end(*state, 2e9) < 0.05);
    assert_true(height_of_left_end(*state, 2e14) > 0.95);
}

static void a_beam_at_ninety_degrees_points_up(void **state) {
    Desk *desk = *state;
    const Result result = constant_result(desk, RESULT_FARFIELD, 360, 1);
    for (size_t row = 0; row < result.row_count; row++) {
        result.columns[2].values[row] = (double)row;
        result.columns[4].values[row] = row >= 80 && row <= 100 ? 12 : -300;
    }
    draw(desk, &result);
    Image polar_half = desk->image;
    polar_half.height = HEIGHT / 2 - 2 * FONT; // above the key
    Interval x, y;
    find_color(&polar_half, light_theme.series[0], &x, &y);
    assert_true(y.low < 3 * FONT && x.high - x.low < 100);
}

static void a_map_has_y_upwards(void **state) {
    Desk *desk = *state;
    const Result result = constant_result(desk, RESULT_FIELD, 1, 1);
    for (size_t k = 0; k < 4; k++) {
        result.maps->values[(5 + k / 2) * 9 + k % 2] = -1; // the top left corner
    }
    draw(desk, &result);
    const Color most_negative = 0x123F8C;
    Interval x, y;
    find_color(&desk->image, most_negative, &x, &y);
    assert_true(x.low < WIDTH / 6.0 && y.low < HEIGHT / 3.0);
}

static void a_slide_is_created(void **state) {
    Desk *desk = *state;
    const Result result = constant_result(desk, RESULT_TRANSMISSION, 30, 1);
    Image slide;
    const Grid grid = grid_create(POLARIZATION_TM, AXES);
    assert_int_equal(plot_create(&result, &SCENARIO, &grid, &slide, &desk->report), STATUS_OK);
    assert_true(slide.width == 1600 && slide.height == 900);
    Interval x, y;
    find_color(&slide, light_theme.series[2], &x, &y);
    assert_true(x.high - x.low > 1200);
    image_free(&slide);
}

#define DESK_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_and_in_engineering_units),
        DESK_TEST(a_curve_passes_through_its_points),
        DESK_TEST(one_peak_among_a_million_points_shows),
        DESK_TEST(unreliable_points_are_shaded_and_do_not_set_the_scale),
        DESK_TEST(the_error_band_surrounds_the_extrapolated_values),
        DESK_TEST(every_kind_takes_any_data_in_any_box),
        DESK_TEST(radio_goes_by_frequency_and_light_by_wavelength),
        DESK_TEST(a_beam_at_ninety_degrees_points_up),
        DESK_TEST(a_map_has_y_upwards),
        DESK_TEST(a_slide_is_created),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
