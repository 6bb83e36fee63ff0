// The built-in materials against samples of their sources' figures.
#include "media/material.h"
#include "scenario/reader.h"
#include "unit/reading.h"

typedef struct {
    char name[64];
    double frequency, real, imaginary;
} Sample;

static bool read_sample(FILE *file, Sample *sample) {
    return fscanf(file, " %63[^,],%lf,%lf,%lf", sample->name, &sample->frequency, &sample->real,
                  &sample->imaginary) == 4;
}

static void check_material(const Block *entry, FILE *samples) {
    char text[200];
    snprintf(text, sizeof text, SMALL_DOMAIN "background = %s\n", entry->name);
    Scenario *scenario = accepted(text, NO_OVERRIDES);
    const Material *material = &scenario->materials[scenario->domain.background];
    const double stated_error = strtod(block_find(entry, "error")->value, NULL);
    const Entry *loss_entry = block_find(entry, "loss_error");
    const double stated_loss_error = loss_entry ? strtod(loss_entry->value, NULL) : 0;
    assert_non_null(block_find(entry, "source"));

    size_t count = 0;
    rewind(samples);
    assert_non_null(fgets(text, sizeof text, samples));
    for (Sample sample; read_sample(samples, &sample);) {
        if (strcmp(sample.name, entry->name) != 0) {
            continue;
        }
        const double complex published = sample.real + I * sample.imaginary;
        const double error = cabs(material_epsilon(material, sample.frequency) / published - 1);
        if (!(error <= stated_error)) {
            fail_msg("%s is off by %g at %g Hz", sample.name, error, sample.frequency);
        }
        const double loss = cimag(material_epsilon(material, sample.frequency));
        if (!(fabs(loss - sample.imaginary) <= stated_loss_error * sample.imaginary)) {
            fail_msg("%s has the loss %g, not %g, at %g Hz", sample.name, loss, sample.imaginary,
                     sample.frequency);
        }
        assert_true(sample.frequency > 0.999 * material->valid.low);
        assert_true(sample.frequency < 1.001 * material->valid.high);
        count++;
    }
    assert_true(count >= 5);
    scenario_free(scenario);
}

static void every_entry_is_within_its_stated_error(void **state) {
    (void)state;
    Document library = {0};
    Mistakes mistakes = {0};
    assert_true(document_read(&library, "materials.ini", material_library(), &mistakes));
    assert_true(mistakes.found.count == 0 && library.blocks.count > 0);
    FILE *samples = fopen("tests/data/materials.csv", "r");
    assert_non_null(samples);
    for (size_t k = 0; k < library.blocks.count; k++) {
        const Block *entry = &library.blocks.items[k];
        if (!block_find(entry, "crystal") && !block_find(entry, "loss_tangent")) {
            check_material(entry, samples);
        }
    }
    fclose(samples);
    document_free(&library);
}

static void parameters_do_not_reach_the_library(void **state) {
    (void)state;
    Scenario *scenario =
        accepted("[params]\num = 2 m\n[domain]\nsize = 1, 1 m\nbackground = silica", NO_OVERRIDES);
    assert_close(scenario->materials[0].valid.high, 299792458 / 0.4e-6);
    scenario_free(scenario);
}

static void release_1_keeps_its_own_fits(void **state) {
    (void)state;
    Scenario *changed =
        accepted(SMALL_DOMAIN "background = wet_ground\n[run]\nrelease = 1", NO_OVERRIDES);
    Scenario *kept = accepted(SMALL_DOMAIN "background = water\n[run]\nrelease = 1", NO_OVERRIDES);
    assert_close(changed->materials[0].epsilon, 19.34);
    assert_close(kept->materials[0].epsilon, 5.243);
    scenario_free(changed);
    scenario_free(kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_entry_is_within_its_stated_error),
        cmocka_unit_test(release_1_keeps_its_own_fits),
        cmocka_unit_test(parameters_do_not_reach_the_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
