// The power that a beam is said to carry, against a flux monitor and the paraxial closed form.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>

#include "analysis/result.h"
#include "core/constants.h"
#include "sim/record.h"
#include "sources/beam.h"

#define HOST "background = host\n[material host]\nindex = 1.2\n"
#define BEAM "[source s]\ntype = beam\nband = 170, 215 THz\n"
#define FLUX "[monitor m]\ntype = flux\ncount = 5\n"
#define PLANE "[domain]\nsize = 1.4, 11 um\ncell = 70 nm\n"
#define LINE FLUX "from = 0.5, -5.5 um\nto = 0.5, 5.5 um\n"
#define VOLUME "[domain]\nsize = 6, 6, 0.96 um\ncell = 120 nm\npml_cells = 6\n"
#define SHEET FLUX "from = -3, -3, -0.1 um\nto = 3, 3, -0.1 um\n"

static Scenario *scenario;
static Simulation *simulation;
static Report report;

static int release(void **state) {
    (void)state;
    simulation_free(simulation);
    scenario_free(scenario);
    report_free(&report);
    simulation = NULL;
    scenario = NULL;
    return 0;
}

static void succeed(Status status) {
    if (status != STATUS_OK) {
        fail_msg("%s", report.messages.items[report.messages.count - 1].text);
    }
}

static void open_scene(const char *text) {
    const SimulationOptions options = {.device = DEVICE_CPU, .backend = {.threads = 1}};
    release(NULL);
    succeed(scenario_parse("t.ini", text, (Overrides){0}, &scenario, &report));
    succeed(simulation_create(scenario, &options, &simulation, &report));
}

static void assert_power(double frequency, double expected, double tolerance) {
    const double power =
        beam_power(&simulation_model(simulation)->media, &scenario->sources[0], frequency);
    if (!(fabs(power / expected - 1) < tolerance)) {
        fail_msg("%g at %g Hz is not %g", power, frequency, expected);
    }
}

static void assert_power_is_the_flux(const char *text) {
    open_scene(text);
    while (simulation_status(simulation).stopped_by == STOP_NOT_YET) {
        succeed(simulation_advance(simulation, 1000, &report));
    }
    Results results = {0};
    succeed(results_collect(simulation, &results, &report));
    const Result *flux = &results.items[0];
    assert_int_equal(flux->row_count, 5);
    for (size_t row = 0; row < flux->row_count; row++) {
        assert_power(result_column(flux, "frequency_hz")->values[row],
                     fabs(result_column(flux, "power")->values[row]), 1e-3);
    }
    results_free(&results);
}

static void a_slanted_line_launches_that_power(void **state) {
    (void)state;
    assert_power_is_the_flux(PLANE HOST BEAM "position = -0.2 um, 0\nwaist = 0.9 um\n" LINE);
    assert_power_is_the_flux(
        "[domain]\nsize = 4, 9 um\ncell = 70, 50 nm\npolarization = te\n" HOST BEAM
        "position = -0.9, -1 um\nwaist = 1.2 um\nangle = 15\n"
        "focus = -1 um\n" FLUX "from = 0.3, -4.5 um\nto = 0.3, 4.5 um\n");
    assert_power_is_the_flux(PLANE HOST BEAM
                             "position = -0.3 um, 0\nwaist = 1.5 um\nangle = 4\n" LINE
                             "[refine r]\ncenter = 0.4 um, 0\nsize = 0.2, 1 um\ncell = 35 nm\n");
}

static void a_line_of_the_grid_launches_that_power(void **state) {
    (void)state;
    assert_power_is_the_flux(PLANE "polarization = te\n" HOST BEAM "position = -0.23, -0.4 um\n"
                                   "waist = 1.4 um\nangle = 30\nfocus = 1 um\nnormal = x\n" LINE);
    assert_power_is_the_flux(PLANE HOST BEAM
                             "position = 0.6, 0.1 um\nwaist = 0.6 um\nangle = 170\n"
                             "normal = x\n" LINE
                             "[refine r]\ncenter = 0.1, 0.3 um\nsize = 0.2, 1 um\ncell = 35 nm\n");
}

static void a_plane_launches_that_power(void **state) {
    (void)state;
    assert_power_is_the_flux(VOLUME HOST BEAM
                             "position = -0.1, 0.03, 0.27 um\nwaist = 1.1 um\nangle = 20\n"
                             "elevation = -75\nfocus = -1 um\ncomponent = ey\n" SHEET
                             "[refine r]\ncenter = 0.4, 0, -0.1 um\nsize = 0.3, 0.3, 0.2 um\n"
                             "cell = 80, 120, 70 nm\n");
}

// The intensity n E² / (2 Z0), over the width w √(π / 2), or the area π w² / 2.
static void a_wide_beam_on_fine_cells_has_the_paraxial_power(void **state) {
    (void)state;
    open_scene("[domain]\nsize = 0.1, 1 um\ncell = 10 nm\n" HOST BEAM
               "position = 0, 0\nwaist = 20 um\n");
    const double intensity = 1.2 / (2 * VACUUM_PERMEABILITY * SPEED_OF_LIGHT);
    assert_power(190e12, intensity * 20e-6 * sqrt(PI / 2), 5e-4);
    open_scene("[domain]\nsize = 0.1, 0.1, 0.1 um\ncell = 10 nm\n" HOST BEAM
               "position = 0, 0, 0\nwaist = 20 um\nelevation = -70\nangle = 30\n");
    assert_power(190e12, intensity * 20e-6 * 20e-6 * PI / 2, 5e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slanted_line_launches_that_power),
        cmocka_unit_test(a_line_of_the_grid_launches_that_power),
        cmocka_unit_test(a_plane_launches_that_power),
        cmocka_unit_test(a_wide_beam_on_fine_cells_has_the_paraxial_power),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
