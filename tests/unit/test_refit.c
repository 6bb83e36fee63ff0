// Refits of every built-in material over narrow and wide bands, and the fitter on given samples.
#include "media/fit.h"
#include "media/material.h"
#include "media/mixing.h"
#include "model/model.h"
#include "scenario/reader.h"
#include "unit/reading.h"

enum { CHECKED_FREQUENCIES = 301 };

typedef struct {
    Scenario *scenario;
    Model model;
} Planned;

// A rod of the material is material 1.
static void plan(Planned *planned, const char *material, Band band, const char *more) {
    const double length = 3e8 / band.high;
    char text[600];
    snprintf(text, sizeof text,
             "[source s]\ntype = point\nposition = 0, 0\nband = %.9g, %.9g Hz\n"
             "[shape rod]\ntype = circle\nradius = %g m\nmaterial = %s\n"
             "[domain]\nsize = %g, %g m\ndispersion_correction = off\n%s\n",
             band.low, band.high, length / 4, material, length, length, more);
    *planned = (Planned){.scenario = accepted(text, NO_OVERRIDES)};
    Report report = {0};
    assert_int_equal(model_plan(planned->scenario, &planned->model, &report), STATUS_OK);
    report_free(&report);
}

static void planned_free(Planned *planned) {
    model_free(&planned->model);
    scenario_free(planned->scenario);
}

static int cost_of(const Planned *planned, size_t material) {
    return mixing_cost(&planned->model.scenario->materials[material], planned->model.grid.dt);
}

// Between the fitter's own samples too, where it may be slightly further off.
static void check_fit(const Planned *planned, Band band, double tolerance) {
    const Model *model = &planned->model;
    const Material *library = &planned->scenario->materials[1];
    const Material *fitted = &model->scenario->materials[1];
    for (int k = 0; k < CHECKED_FREQUENCIES; k++) {
        const double f = band.low * pow(band.high / band.low, k / (CHECKED_FREQUENCIES - 1.0));
        const double complex exact = material_epsilon(library, f);
        const double complex error = material_epsilon(fitted, f) - exact;
        if (!(cabs(error) <= 1.05 * tolerance * fmax(cabs(exact), 1)) ||
            !(fabs(cimag(error)) <= 1.05 * tolerance * cimag(exact))) {
            fail_msg("%s is off by %g%+gi at %g Hz", library->section.name, creal(error),
                     cimag(error), f);
        }
    }
    for (int k = 0; k <= 200; k++) {
        const double f = band.low / 1e3 * pow(1e6 * band.high / band.low, k / 200.0);
        assert_true(cimag(material_epsilon(fitted, f)) >= 0);
    }
    const double stable =
        material_stable_step(model->scenario, model->excitations.main_frequency, &model->grid);
    assert_true(model->grid.dt <= planned->scenario->run.courant * stable * (1 + 1e-12));
    assert_true(model->refits.count == 0 ||
                cost_of(planned, 1) < mixing_cost(library, model->grid.dt));
}

static void every_refit_is_close_passive_stable_and_cheaper(void **state) {
    (void)state;
    Document library = {0};
    Mistakes mistakes = {0};
    assert_true(document_read(&library, "materials.ini", material_library(), &mistakes));
    size_t refits = 0;
    for (size_t k = 0; k < library.blocks.count; k++) {
        if (block_find(&library.blocks.items[k], "crystal")) {
            continue;
        }
        const char *name = library.blocks.items[k].name;
        char text[200];
        snprintf(text, sizeof text, SMALL_DOMAIN "background = %s\n", name);
        Scenario *scenario = accepted(text, NO_OVERRIDES);
        const Band valid = scenario->materials[0].valid;
        const Band bands[] = {
            valid, {valid.low, 1.06 * valid.low}, {fmax(valid.high / 2, valid.low), valid.high}};
        for (size_t b = 0; b < COUNT_OF(bands) && scenario->materials[0].response_count; b++) {
            Planned planned;
            plan(&planned, name, bands[b], "fit_tolerance = 0.01");
            check_fit(&planned, bands[b], 0.01);
            refits += planned.model.refits.count;
            planned_free(&planned);
        }
        scenario_free(scenario);
    }
    assert_true(refits > library.blocks.count);
    document_free(&library);
}

static const Band TELECOM = {187.4e12, 199.9e12};

static void common_materials_come_out_cheap(void **state) {
    (void)state;
    const struct {
        const char *material;
        Band band;
        int cost;
    } cases[] = {{"gold", {375e12, 666e12}, 3}, {"gold", TELECOM, 1},
                 {"silver", TELECOM, 1},        {"silicon", TELECOM, 2},
                 {"concrete", {1e9, 3e9}, 1},   {"brick", {2.4e9, 2.5e9}, 0}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        Planned planned;
        plan(&planned, cases[k].material, cases[k].band, "");
        assert_int_equal(cost_of(&planned, 1), cases[k].cost);
        planned_free(&planned);
    }
}

static void only_a_cladding_on_a_coarse_enough_grid_loses_its_dispersion(void **state) {
    (void)state;
    const struct {
        const char *rod, *domain;
        bool constant;
    } cases[] = {{"silicon", "cell = 20 nm\nbackground = silica", true},
                 {"silicon", "cell = 10 nm\nbackground = silica", false},
                 {"silicon_nitride", "cell = 20 nm\nbackground = silica", false},
                 {"air", "cell = 20 nm\nbackground = silica", false},
                 {"silicon", "background = silica\nboundary_y = periodic", false}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        Planned planned;
        plan(&planned, cases[k].rod, TELECOM, cases[k].domain);
        assert_int_equal(cost_of(&planned, 0) == 0, cases[k].constant);
        planned_free(&planned);
    }
}

static void some_materials_stay_as_they_are(void **state) {
    (void)state;
    const char *const settings[] = {
        "fit_tolerance = 0", "[run]\nrelease = 1",
        "[material gold]\ndrude = 8, 0.05 eV\nlorentz = 1, 3, 1 eV\nlorentz2 = 1, 4, 1 eV"};
    for (size_t k = 0; k < COUNT_OF(settings); k++) {
        Planned planned;
        plan(&planned, "gold", TELECOM, settings[k]);
        assert_true(materials_equal(planned.scenario, planned.model.scenario));
        planned_free(&planned);
    }
}

static void the_band_holds_all_that_monitors_read(void **state) {
    (void)state;
    const char *const monitors[] = {"type = probe\nfrequencies = 150, 260 THz",
                                    "type = resonance\nband = 150, 260 THz"};
    for (size_t k = 0; k < COUNT_OF(monitors); k++) {
        char text[200];
        snprintf(text, sizeof text, "fit_tolerance = 0.003\n[monitor m]\nposition = 0, 0\n%s",
                 monitors[k]);
        Planned planned;
        plan(&planned, "gold", TELECOM, text);
        assert_int_equal(planned.model.refits.count, 1);
        check_fit(&planned, (Band){150e12, 260e12}, 0.003);
        planned_free(&planned);
    }
}

static void samples_of_known_terms_give_those_terms(void **state) {
    (void)state;
    const Response terms[] = {{RESPONSE_DRUDE, .frequency = 20e9, .gamma = 0.3e9},
                              {RESPONSE_LORENTZ, .delta = 2, .frequency = 6e9, .gamma = 1.5e9}};
    const Material known = {.epsilon = 4, .responses = terms, .response_count = 2};
    FitSample samples[200];
    for (size_t k = 0; k < COUNT_OF(samples); k++) {
        const double f = 2e9 + 4e7 * (double)k;
        samples[k] = (FitSample){f, material_epsilon(&known, f), {1e-3, 1e-3, INFINITY}};
    }
    const FitTarget target = {samples, COUNT_OF(samples)};
    const FitLimits limits = {.dt = 1e-12, .least_epsilon = 1, .most_q = 20, .most_terms = 6};
    Pool pool = {0};
    Fit fit;
    assert_false(fit_cheapest(target, limits, 2, &pool, &fit));
    assert_true(fit_cheapest(target, limits, 8, &pool, &fit));
    assert_true(fit.term_count == 2 && fit.conductivity == 0 && fabs(fit.epsilon - 4) < 0.01);
    const Response *lorentz = &fit.terms[fit.terms[1].kind == RESPONSE_LORENTZ];
    assert_true(fabs(lorentz->frequency / 6e9 - 1) < 1e-3 && fabs(lorentz->delta - 2) < 0.01);
    pool_free(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_refit_is_close_passive_stable_and_cheaper),
        cmocka_unit_test(common_materials_come_out_cheap),
        cmocka_unit_test(only_a_cladding_on_a_coarse_enough_grid_loses_its_dispersion),
        cmocka_unit_test(some_materials_stay_as_they_are),
        cmocka_unit_test(the_band_holds_all_that_monitors_read),
        cmocka_unit_test(samples_of_known_terms_give_those_terms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
