// Simulations that advance together, and those that borrow their geometry, give what they give
// alone.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "sim/record.h"
#include "sweep/plan.h"

enum { RUNS = 3 };

// Each run has its own time step and its own stop step; the first and the last share their media.
static const char TEXT[] = "[params]\nk = 0\n"
                           "[domain]\nsize = 0.2, 0.2 m\ncell = 10 mm\npml_cells = 6\n"
                           "[run]\ncourant = 0.9 - 0.3 * k * (2 - k)\nsteps = 500 + 37 * k\n"
                           "[source s]\ntype = point\nposition = k * 10 mm, 0\nband = 1, 2 GHz\n"
                           "[monitor p]\ntype = probe\nposition = 0, 50 mm\n"
                           "[monitor f]\ntype = flux\nsize = 0.1, 0.1 m\ncount = 3\n"
                           "[sweep]\nparameter = k\nvalues = 0, 1, 2\n";

static Instance built(const Scenario *swept, size_t run, const Simulation *shared_media,
                      Report *report) {
    const SimulationOptions options = {
        .device = DEVICE_CPU, .backend.threads = 1, .shared_media = shared_media};
    Instance instance = {.run = run};
    assert_int_equal(instance_build(&instance, swept, simulation_create, &options, report),
                     STATUS_OK);
    return instance;
}

static void advance_all(const Instance *instances, Report *report) {
    for (size_t count = RUNS; count > 0;) {
        BatchMember team[RUNS];
        count = 0;
        for (size_t k = 0; k < RUNS; k++) {
            if (simulation_status(instances[k].simulation).stopped_by == STOP_NOT_YET) {
                team[count++] = (BatchMember){instances[k].simulation, report, STATUS_FAILED};
            }
        }
        if (count > 0) {
            simulation_advance_together(team, count, 100);
            assert_int_equal(team[count - 1].status, STATUS_OK);
        }
    }
}

static void assert_same_records(Simulation *one, Simulation *other, Report *report) {
    Record a, b;
    assert_int_equal(simulation_record(one, &a, report), STATUS_OK);
    assert_int_equal(simulation_record(other, &b, report), STATUS_OK);
    assert_int_equal(a.step, b.step);
    assert_true(a.sums[0].re != 0);
    assert_memory_equal(a.traces.values, b.traces.values,
                        (size_t)a.traces.rows * a.traces.probe_site_count * sizeof(Real));
    assert_memory_equal(a.sums, b.sums, a.model->problem.sum_count * sizeof(Phasor));
}

static const Real *inverse_material_of(const Instance *instance) {
    return simulation_model(instance->simulation)->problem.inverse_material[SLOT_EZ];
}

static void together_is_as_alone(void **state) {
    (void)state;
    Report report = {0};
    Scenario *swept = NULL;
    assert_int_equal(scenario_parse("t.ini", TEXT, (Overrides){0}, &swept, &report), STATUS_OK);
    Instance team[RUNS] = {0};
    for (size_t k = 0; k < RUNS; k++) {
        team[k] = built(swept, k, team[0].simulation, &report);
    }
    assert_ptr_not_equal(inverse_material_of(&team[1]), inverse_material_of(&team[0]));
    assert_ptr_equal(inverse_material_of(&team[2]), inverse_material_of(&team[0]));
    advance_all(team, &report);
    for (size_t k = RUNS; k-- > 0;) {
        Instance alone = built(swept, k, NULL, &report);
        assert_int_equal(simulation_advance(alone.simulation, INT64_MAX, &report), STATUS_OK);
        assert_same_records(team[k].simulation, alone.simulation, &report);
        instance_free(&alone);
        instance_free(&team[k]);
    }
    scenario_free(swept);
    report_free(&report);
}

// The metal has Re ε < 0 below 3 GHz, and is then smoothed in another way.
static void geometry_is_lent_while_the_frequency_changes_no_material(void **state) {
    (void)state;
    static const char text[] = "[params]\nf = 1 GHz\n[domain]\nsize = 0.1, 0.1 m\ncell = 2 mm\n"
                               "dispersion_correction = off\n"
                               "[material metal]\ndrude = 3 GHz, 1 MHz\n"
                               "[shape rod]\ntype = circle\nradius = 2 cm\nmaterial = metal\n"
                               "[source s]\ntype = point\nposition = 4, 0 cm\nfrequency = f\n"
                               "[sweep]\nparameter = f\nvalues = 1, 2, 4 GHz\n";
    Report report = {0};
    Scenario *swept = NULL;
    assert_int_equal(scenario_parse("t.ini", text, (Overrides){0}, &swept, &report), STATUS_OK);
    Instance runs[3] = {0};
    for (size_t k = 0; k < COUNT_OF(runs); k++) {
        runs[k] = built(swept, k, runs[0].simulation, &report);
    }
    assert_ptr_equal(inverse_material_of(&runs[1]), inverse_material_of(&runs[0]));
    assert_ptr_not_equal(inverse_material_of(&runs[2]), inverse_material_of(&runs[0]));
    for (size_t k = COUNT_OF(runs); k-- > 0;) {
        instance_free(&runs[k]);
    }
    scenario_free(swept);
    report_free(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(together_is_as_alone),
        cmocka_unit_test(geometry_is_lent_while_the_frequency_changes_no_material)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
