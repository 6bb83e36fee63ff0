// The public interface, used through its header alone.
#include <ftw.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fdtd.h"

#include <cmocka.h>

#define SOURCE "[source s]\ntype = point\nband = 100, 300 MHz\n"
#define PLANE                                                                                      \
    "[params]\nx = 0.3 m\n[domain]\nsize = 2, 1 m\ncell = 50 mm\npml_cells = 8\n"                  \
    "[run]\nsteps = 600\n" SOURCE "position = x - 0.1 m, 0.1 m\n"                                  \
    "[monitor p]\ntype = probe\nposition = 0.5, -0.25 m\nfrequencies = 150, 200 MHz\n"             \
    "[monitor map]\ntype = field\nfrequencies = 150, 200 MHz\n"
#define VOLUME                                                                                     \
    "[domain]\nsize = 1, 0.8, 0.6 m\ncell = 0.1 m\nboundary = pec\n[run]\nsteps = 60\n" SOURCE     \
    "position = 0, 0, 0\n[monitor p]\ntype = probe\nposition = 0.2, -0.1, 0.05 m\n"                \
    "[monitor map]\ntype = field\n"

enum { WIDTH = 320, HEIGHT = 200, PICTURE_BYTES = 3 * WIDTH * HEIGHT };

// These helpers assert nothing, since cmocka can fail only on the main thread.
static Fdtd *started(const char *text) {
    Fdtd *fdtd = fdtd_create();
    fdtd_set_option(fdtd, "device", "cpu");
    fdtd_set_option(fdtd, "threads", "2");
    fdtd_load_text(fdtd, text, NULL);
    fdtd_start(fdtd);
    return fdtd;
}

// Takes all messages.
static bool has_said(Fdtd *fdtd, int severity, const char *words) {
    bool found = false;
    int given = -1;
    for (const char *line; (line = fdtd_next_message(fdtd, &given));) {
        found |= given == severity && strstr(line, words);
    }
    return found;
}

static FdtdArray *result_of(Fdtd *fdtd, const char *result, const char *column) {
    FdtdArray *array = NULL;
    fdtd_read_result(fdtd, result, column, &array);
    return array;
}

static double last_probed(Fdtd *fdtd) {
    FdtdArray *array = result_of(fdtd, "p", "ez");
    const double value = array ? fdtd_array_values(array)[fdtd_array_length(array, 0) - 1] : NAN;
    fdtd_array_free(array);
    return value;
}

// The index of the value at these coordinates, which must be among the array's.
static size_t index_at(const FdtdArray *array, const double place[], size_t rank) {
    assert_int_equal(fdtd_array_rank(array), rank);
    size_t index = 0;
    for (size_t d = 0; d < rank; d++) {
        const size_t length = fdtd_array_length(array, d);
        size_t k = 0;
        while (k < length && fabs(fdtd_array_coordinates(array, d)[k] / place[d] - 1) > 1e-9) {
            k++;
        }
        assert_true(k < length);
        index = index * length + k;
    }
    return index;
}

#define assert_near(value, expected, margin) assert_true(fabs((value) - (expected)) <= (margin))
#define assert_refused(fdtd, call, words)                                                          \
    assert_true((call) == FDTD_BAD_INPUT && has_said(fdtd, FDTD_ERROR, words))

static void calls_out_of_order_and_bad_scenarios_are_refused(void **state) {
    (void)state;
    Fdtd *fdtd = fdtd_create();
    FdtdArray *array = NULL;
    assert_refused(fdtd, fdtd_start(fdtd), "fdtd_load_file");
    assert_refused(fdtd, fdtd_load_file(fdtd, "none.ini"), "none.ini: error: cannot open");
    assert_refused(fdtd, fdtd_load_text(fdtd, "[domain]\nsise = 1\n", "a.ini"), "a.ini:2: error");
    assert_refused(fdtd, fdtd_set_option(fdtd, "threads", "0"), "from 1 to 1024");
    assert_refused(fdtd, fdtd_set_option(fdtd, "colour", "red"), "device, threads, kernels, parts");
    assert_int_equal(fdtd_load_file(fdtd, "configs/pulse.ini"), FDTD_OK);
    assert_refused(fdtd, fdtd_finish(fdtd), "fdtd_start");
    assert_refused(fdtd, fdtd_read_field(fdtd, "ez", &array), "fdtd_start");
    assert_refused(fdtd, fdtd_read_result(fdtd, "p", "ez", &array), "fdtd_start");
    assert_true(fdtd_steps_taken(fdtd) == 0 && !fdtd_stopped_by(fdtd));
    fdtd_free(fdtd);
}

static void wrong_names_get_the_right_ones(void **state) {
    (void)state;
    Fdtd *fdtd = started(PLANE);
    FdtdArray *array = NULL;
    uint8_t pixel[3];
    assert_refused(fdtd, fdtd_read_field(fdtd, "hz", &array), "ez, hx or hy");
    assert_refused(fdtd, fdtd_read_result(fdtd, "q", "ez", &array), "p, p_spectrum, map");
    assert_refused(fdtd, fdtd_read_result(fdtd, "p", "t", &array), "time_s, ez, hx, hy");
    assert_refused(fdtd, fdtd_advance(fdtd, -1), "not -1");
    assert_refused(fdtd, fdtd_draw(fdtd, 1, 1, pixel), "not 1 x 1");
    assert_null(array);
    fdtd_free(fdtd);
}

static void a_run_stops_and_then_plays_on(void **state) {
    (void)state;
    Fdtd *fdtd = started(PLANE);
    assert_true(has_said(fdtd, FDTD_NOTE, "CPU"));
    assert_near(fdtd_time_step(fdtd) * 299792458 / 0.05, 0.99 / sqrt(2), 1e-3);
    assert_int_equal(fdtd_advance(fdtd, 150), FDTD_OK);
    assert_true(fdtd_progress(fdtd) == 0.25 && !fdtd_stopped_by(fdtd));
    const double early = last_probed(fdtd);
    assert_int_equal(fdtd_finish(fdtd), FDTD_OK);
    assert_int_equal(fdtd_finish(fdtd), FDTD_OK);
    assert_string_equal(fdtd_stopped_by(fdtd), "steps");
    const double final = last_probed(fdtd);
    assert_int_equal(fdtd_advance(fdtd, 7), FDTD_OK);
    assert_int_equal(fdtd_steps_taken(fdtd), 607);
    assert_true(final != early && last_probed(fdtd) == final);
    fdtd_free(fdtd);
}

static void overrides_apply_at_the_next_start(void **state) {
    (void)state;
    Fdtd *fdtd = started(PLANE);
    fdtd_advance(fdtd, 150);
    const double plain = last_probed(fdtd);
    fdtd_override(fdtd, "source.s.amplitude=2 m");
    assert_refused(fdtd, fdtd_start(fdtd), "amplitude");
    fdtd_override(fdtd, "source.s.amplitude=2");
    assert_int_equal(fdtd_start(fdtd), FDTD_OK);
    fdtd_advance(fdtd, 150);
    assert_near(last_probed(fdtd) / plain, 2, 1e-5);

    fdtd_override(fdtd, "source.s.amplitud=3");
    assert_refused(fdtd, fdtd_start(fdtd), "amplitud");
    fdtd_override(fdtd, NULL);
    assert_int_equal(fdtd_start(fdtd), FDTD_OK);
    fdtd_advance(fdtd, 150);
    assert_true(last_probed(fdtd) == plain);
    fdtd_free(fdtd);
}

// `place` is the probe's, with x last.
static void assert_field_agrees_with_probe(const char *text, const double place[], size_t rank) {
    Fdtd *fdtd = started(text);
    FdtdArray *field = NULL;
    fdtd_advance(fdtd, 55);
    assert_int_equal(fdtd_read_field(fdtd, "Ez", &field), FDTD_OK);
    fdtd_advance(fdtd, 1); // a probe records the fields that a step starts from
    const double probed = last_probed(fdtd);
    FdtdArray *map = result_of(fdtd, "map", "ez");
    fdtd_free(fdtd);
    assert_near(fdtd_array_values(field)[index_at(field, place, rank)] / probed, 1, 1e-5);
    assert_null(fdtd_array_imaginary(field));
    assert_true(fdtd_array_length(field, rank) == 1 && !fdtd_array_coordinates(field, rank));
    assert_int_equal(fdtd_array_rank(map), rank + 1);
    assert_int_equal(fdtd_array_length(map, rank), fdtd_array_length(field, rank - 1));
    fdtd_array_free(field);
    fdtd_array_free(map);
}

static void fields_lie_where_their_coordinates_say(void **state) {
    (void)state;
    assert_field_agrees_with_probe(PLANE, (double[]){-0.25, 0.5}, 2);
    assert_field_agrees_with_probe(VOLUME, (double[]){0.05, -0.1, 0.2}, 3);
}

static void a_graded_grid_gives_its_lines_and_its_fields_lie_on_them(void **state) {
    (void)state;
    Fdtd *fdtd = started(PLANE "[refine r]\nfrom = 0.4, -0.3 m\nto = 0.6, -0.2 m\ncell = 10 mm\n");
    FdtdArray *lines = NULL, *field = NULL;
    assert_refused(fdtd, fdtd_read_grid(fdtd, "z", &lines), "read x or y");
    assert_int_equal(fdtd_read_grid(fdtd, "x", &lines), FDTD_OK);
    assert_int_equal(fdtd_read_field(fdtd, "hy", &field), FDTD_OK);
    fdtd_free(fdtd);
    const size_t cells = fdtd_array_length(field, 1);
    const double *x = fdtd_array_values(lines), *middles = fdtd_array_coordinates(field, 1);
    assert_int_equal(fdtd_array_length(lines, 0), cells + 1);
    assert_near(x[0], -1, 1e-12);
    assert_near(x[cells], 1, 1e-12);
    assert_true(x[1] - x[0] > 0.04);
    for (size_t k = 0; k < cells; k++) {
        assert_near(middles[k], (x[k] + x[k + 1]) / 2, 1e-12);
        assert_true(fabs(middles[k] - 0.5) > 0.1 || x[k + 1] - x[k] < 0.0101);
    }
    fdtd_array_free(lines);
    fdtd_array_free(field);
}

static void a_map_agrees_with_a_probes_spectrum(void **state) {
    (void)state;
    Fdtd *fdtd = started(PLANE);
    fdtd_finish(fdtd);
    FdtdArray *map = result_of(fdtd, "map", "ez"), *size = result_of(fdtd, "p_spectrum", "ez_abs");
    FdtdArray *phase = result_of(fdtd, "p_spectrum", "ez_phase_deg");
    const size_t k = index_at(map, (double[]){200e6, -0.25, 0.5}, 3);
    const double real = fdtd_array_values(map)[k], imaginary = fdtd_array_imaginary(map)[k];
    assert_near(hypot(real, imaginary) / fdtd_array_values(size)[1], 1, 1e-3);
    assert_near(atan2(imaginary, real) * 180 / M_PI, fdtd_array_values(phase)[1], 0.1);
    fdtd_array_free(map);
    fdtd_array_free(size);
    fdtd_array_free(phase);
    fdtd_free(fdtd);
}

// The default colours are orange for a positive field, and blue for a negative one.
static void a_frame_has_the_fields_colour_in_its_place(void **state) {
    (void)state;
    Fdtd *fdtd = started(PLANE "[view]\noverlay = off\n");
    static uint8_t pixels[160][320][3];
    int signs_seen = 0;
    for (fdtd_advance(fdtd, 60); fdtd_steps_taken(fdtd) < 300; fdtd_advance(fdtd, 10)) {
        assert_int_equal(fdtd_draw(fdtd, 320, 160, pixels[0][0]), FDTD_OK);
        const uint8_t *pixel = pixels[120][240];
        if (abs(pixel[0] - pixel[2]) > 40) {
            assert_true((pixel[0] > pixel[2]) == (last_probed(fdtd) > 0));
            signs_seen |= pixel[0] > pixel[2] ? 1 : 2;
        }
    }
    assert_int_equal(signs_seen, 3);
    fdtd_free(fdtd);
}

typedef struct {
    const char *text;
    double probed;
    int drawn;
    uint8_t pixels[PICTURE_BYTES];
} Task;

static void *perform(void *argument) {
    Task *task = argument;
    Fdtd *fdtd = started(task->text);
    fdtd_advance(fdtd, 50);
    task->drawn = fdtd_draw(fdtd, WIDTH, HEIGHT, task->pixels);
    fdtd_finish(fdtd);
    task->probed = last_probed(fdtd);
    fdtd_free(fdtd);
    return NULL;
}

static void handles_on_several_threads_give_what_they_give_alone(void **state) {
    (void)state;
    enum { THREADS = 4 };
    static Task alone[2] = {{.text = PLANE "[monitor r]\ntype = resonance\nposition = 0, 0\n"},
                            {.text = VOLUME}};
    static Task together[THREADS];
    pthread_t threads[THREADS];
    for (int k = 0; k < THREADS; k++) {
        together[k].text = alone[k % 2].text;
        assert_int_equal(pthread_create(&threads[k], NULL, perform, &together[k]), 0);
    }
    for (int k = 0; k < THREADS; k++) {
        pthread_join(threads[k], NULL);
    }
    perform(&alone[0]);
    perform(&alone[1]);
    for (int k = 0; k < THREADS; k++) {
        assert_int_equal(together[k].drawn, FDTD_OK);
        assert_true(together[k].probed != 0 && together[k].probed == alone[k % 2].probed);
        assert_memory_equal(together[k].pixels, alone[k % 2].pixels, PICTURE_BYTES);
    }
}

static double probed_magnitude(Fdtd *fdtd) {
    FdtdArray *array = result_of(fdtd, "p_spectrum", "ez_abs");
    const double value = array ? fdtd_array_values(array)[0] : NAN;
    fdtd_array_free(array);
    return value;
}

// The wave needs 190 steps to reach the probe, and the first window ends at step 240.
static void a_steady_wave_shows_where_it_has_come_since_the_last_whole_window(void **state) {
    (void)state;
    Fdtd *fdtd = started("[domain]\nsize = 3, 0.4 m\ncell = 20 mm\n"
                         "[source s]\ntype = point\nposition = -1.3 m, 0\nfrequency = 1.2 GHz\n"
                         "[monitor p]\ntype = probe\nposition = 1.3 m, 0\nfrequency = 1.2 GHz\n");
    assert_int_equal(fdtd_advance(fdtd, 420), FDTD_OK);
    const double early = probed_magnitude(fdtd);
    assert_int_equal(fdtd_finish(fdtd), FDTD_OK);
    assert_true(fabs(early / probed_magnitude(fdtd) - 1) < 0.1);
    fdtd_free(fdtd);
}

static void a_slanted_wave_gives_one_period_and_fresnels_reflectance(void **state) {
    (void)state;
    Fdtd *fdtd = started("[domain]\nsize = 1 um, 40 nm\ncell = 10 nm\nboundary_y = periodic\n"
                         "[material glass]\nindex = 1.5\n"
                         "[shape slide]\ntype = layer\naxis = x\nfrom = 0\nmaterial = glass\n"
                         "[source s]\ntype = plane\nangle = 45\nband = 1, 1.5 um\n"
                         "[monitor rt]\ntype = transmission\ncount = 2\n");
    assert_int_equal(fdtd_finish(fdtd), FDTD_OK);
    // r = (cos a - w) / (cos a + w), where w = sqrt(n^2 - sin^2 a).
    const double r = (sqrt(0.5) - sqrt(1.75)) / (sqrt(0.5) + sqrt(1.75));
    FdtdArray *array = result_of(fdtd, "rt", "r");
    assert_int_equal(fdtd_array_length(array, 0), 2);
    assert_near(fdtd_array_values(array)[0], r * r, 1e-3);
    assert_near(fdtd_array_values(array)[1], r * r, 1e-3);
    fdtd_array_free(array);

    assert_int_equal(fdtd_read_field(fdtd, "ez", &array), FDTD_OK);
    assert_in_range(fdtd_array_length(array, 0), 4, 5);
    assert_near(fdtd_array_coordinates(array, 0)[0], -20e-9, 1e-12);
    fdtd_array_free(array);
    fdtd_free(fdtd);
}

// Two ports across one gap see each other's resistance.
static void a_finished_run_has_the_matrix_of_all_its_ports(void **state) {
    (void)state;
    Fdtd *fdtd = started("[domain]\nsize = 0.2, 0.2, 0.2 mm\ncell = 0.1 mm\nboundary = pmc\n"
                         "boundary_z = pec\n[ports]\nfrequency = 5 GHz\n"
                         "[port a]\ntype = lumped\nfrom = 0, 0, -0.1 mm\nto = 0, 0, 0.1 mm\n"
                         "[port b]\ntype = lumped\nfrom = 0, 0, -0.1 mm\nto = 0, 0, 0.1 mm\n"
                         "impedance = 150 ohm\n");
    assert_int_equal(fdtd_finish(fdtd), FDTD_OK);
    FdtdArray *reflected = result_of(fdtd, "ports", "s22_abs");
    FdtdArray *resistance = result_of(fdtd, "a", "resistance");
    assert_near(fdtd_array_values(reflected)[0], 0.5, 1e-3);
    assert_near(fdtd_array_values(resistance)[0], 150, 0.1);
    fdtd_array_free(reflected);
    fdtd_array_free(resistance);
    fdtd_free(fdtd);
}

static void results_are_listed_with_their_units_and_dimensions(void **state) {
    (void)state;
    Fdtd *fdtd = started(PLANE);
    const char *name = NULL;
    assert_int_equal(fdtd_result_name(fdtd, 1, &name), FDTD_OK);
    assert_string_equal(name, "p_spectrum");
    assert_true(fdtd_result_name(fdtd, 3, &name) == FDTD_OK && !name);
    assert_int_equal(fdtd_column_name(fdtd, "map", 4, &name), FDTD_OK);
    assert_string_equal(name, "hx");
    assert_true(fdtd_column_name(fdtd, "map", 6, &name) == FDTD_OK && !name);
    assert_refused(fdtd, fdtd_column_name(fdtd, "q", 0, &name), "no result 'q'");
    FdtdArray *map = result_of(fdtd, "map", "hx");
    fdtd_free(fdtd);
    assert_string_equal(fdtd_array_unit(map), "A/m");
    assert_string_equal(fdtd_array_dimension(map, 0), "frequency_hz");
    assert_string_equal(fdtd_array_dimension(map, 1), "y_m");
    assert_null(fdtd_array_dimension(map, 3));
    fdtd_array_free(map);
}

static void files_are_read_from_memory(void **state) {
    (void)state;
    Fdtd *fdtd = started(PLANE);
    const char *bytes = NULL;
    size_t size = 0;
    assert_int_equal(fdtd_finish(fdtd), FDTD_OK);
    assert_int_equal(fdtd_read_file(fdtd, "summary.json", &bytes, &size), FDTD_OK);
    assert_true(size == strlen(bytes) && strstr(bytes, "\"steps\": 600,"));
    assert_int_equal(fdtd_read_file(fdtd, "p.png", &bytes, &size), FDTD_OK);
    assert_memory_equal(bytes + size - 8, "IEND", 4);
    assert_refused(fdtd, fdtd_read_file(fdtd, "ports.sNp", &bytes, &size), "needs ports");
    assert_refused(fdtd, fdtd_read_file(fdtd, "p.csv", &bytes, &size), "no file 'p.csv'");
    assert_null(bytes);
    fdtd_free(fdtd);
}

static int stop_at(void *wanted, const char *activity, double share) {
    (void)share;
    return strstr(activity, wanted) != NULL;
}

static bool has_file(const char *folder, const char *name) {
    char path[100];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return access(path, F_OK) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void stop_and_resume(const char *text, char *activity, const char *checkpoint) {
    char folder[] = P_tmpdir "/fdtd-XXXXXX";
    Fdtd *fdtd = started(text);
    assert_int_equal(fdtd_set_option(fdtd, "output", mkdtemp(folder)), FDTD_OK);
    assert_int_equal(fdtd_run(fdtd, stop_at, (char[]){"setting up"}), FDTD_INTERRUPTED);
    assert_false(has_file(folder, checkpoint) || has_file(folder, "summary.json"));
    assert_int_equal(fdtd_run(fdtd, stop_at, activity), FDTD_INTERRUPTED);
    assert_true(has_file(folder, checkpoint) && has_said(fdtd, FDTD_NOTE, "unfinished"));
    assert_int_equal(fdtd_set_option(fdtd, "resume", "on"), FDTD_OK);
    assert_int_equal(fdtd_run(fdtd, NULL, NULL), FDTD_OK);
    assert_true(has_file(folder, "p.csv") && !has_file(folder, checkpoint));
    assert_string_equal(fdtd_output_folder(fdtd), folder);
    assert_null(fdtd_output_video(fdtd));
    fdtd_free(fdtd);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void a_job_is_stopped_and_resumed(void **state) {
    (void)state;
    stop_and_resume(PLANE, (char[]){"running"}, "checkpoint.h5");
    stop_and_resume(PLANE "[sweep]\nparameter = x\nvalues = 0.1, 0.2, 0.3 m\n",
                    (char[]){"runs done"}, "checkpoint.sweep");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        // First, so that the libraries underneath start up on several threads at once.
        cmocka_unit_test(handles_on_several_threads_give_what_they_give_alone),
        cmocka_unit_test(calls_out_of_order_and_bad_scenarios_are_refused),
        cmocka_unit_test(wrong_names_get_the_right_ones),
        cmocka_unit_test(a_run_stops_and_then_plays_on),
        cmocka_unit_test(overrides_apply_at_the_next_start),
        cmocka_unit_test(fields_lie_where_their_coordinates_say),
        cmocka_unit_test(a_graded_grid_gives_its_lines_and_its_fields_lie_on_them),
        cmocka_unit_test(a_map_agrees_with_a_probes_spectrum),
        cmocka_unit_test(a_steady_wave_shows_where_it_has_come_since_the_last_whole_window),
        cmocka_unit_test(a_slanted_wave_gives_one_period_and_fresnels_reflectance),
        cmocka_unit_test(a_finished_run_has_the_matrix_of_all_its_ports),
        cmocka_unit_test(a_frame_has_the_fields_colour_in_its_place),
        cmocka_unit_test(results_are_listed_with_their_units_and_dimensions),
        cmocka_unit_test(files_are_read_from_memory),
        cmocka_unit_test(a_job_is_stopped_and_resumed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
