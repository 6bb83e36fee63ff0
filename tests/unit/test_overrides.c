// --set, writing it back into the text, and seeded properties of the whole reader.
#include <ctype.h>
#include <unistr.h>

#include "scenario/fingerprint.h"
#include "unit/reading.h"

static const char SCENE[] = "; A rod.\n"
                            "[params]\n"
                            "r = 400 nm   ; its radius\n"
                            "[domain]\n"
                            "size = 4, 3 um\n"
                            "cell = 50 nm\n"
                            "[material glass]\n"
                            "index = 1.5\n"
                            "\n"
                            "[shape rod]\n"
                            "type = circle\n"
                            "radius = r\n"
                            "material = glass\n"
                            "[source kick]\n"
                            "type = point\n"
                            "position = -1,\n"
                            "           0.5 um\n"
                            "wavelength = 1.5 um\n"
                            "[run]\n"
                            "steps = 400";

static char *rewritten(const char *text, Overrides overrides) {
    Report report = {0};
    char *result = NULL;
    assert_int_equal(scenario_rewrite("test.ini", text, overrides, &result, &report), STATUS_OK);
    return result;
}

static void assert_same_scene(Scenario *a, Scenario *b) {
    assert_int_equal(scenario_fingerprint(a), scenario_fingerprint(b));
    assert_true(a->run.time == b->run.time && a->run.steps == b->run.steps);
    assert_string_equal(a->output.directory ? a->output.directory : "",
                        b->output.directory ? b->output.directory : "");
    scenario_free(a);
    scenario_free(b);
}

static void overrides_replace_keys_and_their_alternatives(void **state) {
    (void)state;
    Scenario *scenario = accepted(
        SCENE, SET("params.R=1um", "params.r = 200 nm", "material.Glass.epsilon=4", "run.time=1ps",
                   "source.kick.frequency=1GHz", "domain.resolution=30", "view.size=64,32"));
    assert_close(scenario->shapes[0].size[AXIS_X], 400e-9);
    assert_close(scenario->materials[scenario->shapes[0].material].epsilon, 4);
    assert_true(scenario->run.time == 1e-12 && scenario->run.steps == 0);
    assert_close(scenario->sources[0].waveform.frequency, 1e9);
    assert_true(scenario->domain.cell[AXIS_X] == 0 && scenario->domain.resolution == 30);
    assert_int_equal(scenario->view.size[AXIS_Y], 32);
    scenario_free(scenario);
}

static void faulty_overrides_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"run.steps", "SECTION.KEY=VALUE"},        {"shape.radius=1m", "shape.NAME.KEY"},
        {"rum.steps=1", "did you mean 'run'?"},    {"run.step=1", "did you mean 'steps'?"},
        {"params.rr=1", "did you mean 'r'?"},      {"shape.rdo.radius=1m", "not in the file"},
        {"material.glas.mu=2", "neither defines"}, {"shape.rod.radius=1", "needs a unit"},
    };
    EACH(faulty, cases) {
        assert_one_error(SCENE, SET((*faulty)[0]), (*faulty)[0], (*faulty)[1]);
    }
}

static void rewriting_keeps_comments_and_layout(void **state) {
    (void)state;
    char *text = rewritten(SCENE, SET("params.r=1 um", "material.glass.epsilon=4", "run.decay=0.1",
                                      "source.kick.position=0, 0", "output.directory=a;b"));
    assert_contains(text, "; A rod.\n[params]\nr = 1 um   ; its radius\n[domain]");
    assert_contains(text,
                    "[material glass]\nepsilon = 4\n\n[shape rod]\ntype = circle\nradius = r");
    assert_contains(text, "position = 0, 0\nwavelength");
    assert_contains(text, "steps = 400\ndecay = 0.1\n\n[output]\ndirectory = \"a;b\"\n");
    free(text);
    text = rewritten(SCENE, NO_OVERRIDES);
    assert_string_equal(text, SCENE);
    free(text);
}

// SCENE with other line ends, case, blanks and comments.
static void retype(char *text, uint64_t *seed) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    static const char *const blanks[] = {" ", "  ", "\t", "\u00a0", "\u2009"};
    static const char *const remarks[] = {"", " ", " ; a = [b]", "# C:\\", " ;'"};
    const char *line_end = PICK(seed, line_ends);
    text = stpcpy(text, random_below(seed, 2) ? "\ufeff" : "");
    for (const char *next = SCENE; *next; next++) {
        if (*next == '\n') {
            text = stpcpy(stpcpy(text, PICK(seed, remarks)), line_end);
            text = stpcpy(text, random_below(seed, 4) ? "" : PICK(seed, blanks));
        } else if (*next == ' ') {
            text = stpcpy(text, PICK(seed, blanks));
        } else {
            const bool starts_key = next > SCENE && strchr("\n[", next[-1]);
            *text++ = (char)(starts_key && random_below(seed, 2) ? toupper(*next) : *next);
        }
    }
    *text = '\0';
}

static void retyped_and_rewritten_text_gives_the_same_scene(void **state) {
    (void)state;
    static const char *const choices[] = {"params.r=1um",
                                          "domain.cell=auto",
                                          "domain.resolution=12",
                                          "run.time=2ps",
                                          "run.steps=7",
                                          "run.steps=",
                                          "material.glass.mu=2",
                                          "material.glass.epsilon=3",
                                          "material.glass.index=2",
                                          "shape.rod.center=r,0",
                                          "source.kick.band=1,2um",
                                          "source.kick.frequency=1THz",
                                          "output.directory=a#b",
                                          "output.directory=it's",
                                          "source.kick.position=0,0"};
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        char text[4 * sizeof SCENE];
        retype(text, &seed);
        const char *items[6];
        const Overrides overrides = {items, random_below(&seed, COUNT_OF(items) + 1)};
        for (size_t k = 0; k < overrides.count; k++) {
            items[k] = PICK(&seed, choices);
        }
        char *saved = rewritten(text, overrides);
        assert_same_scene(accepted(SCENE, overrides), accepted(saved, NO_OVERRIDES));
        free(saved);
    }
}

static void damaged_text_loads_or_gets_readable_errors(void **state) {
    (void)state;
    static const char strays[] = "[]=;#,\n\r\"'\\()-e9 \x1b\xc2\xff%";
    uint64_t seed = 3;
    for (int round = 0; round < 1000; round++) {
        char text[sizeof SCENE];
        memcpy(text, SCENE, sizeof SCENE);
        for (int k = 0; k <= round % 4; k++) {
            text[random_below(&seed, sizeof SCENE - 1)] = PICK(&seed, strays);
        }
        Report report = {0};
        Scenario *scenario = NULL;
        const Status status = scenario_parse("test.ini", text, NO_OVERRIDES, &scenario, &report);
        assert_int_equal(status, report.error_count > 0 ? STATUS_BAD_INPUT : STATUS_OK);
        assert_int_equal(scenario != NULL, status == STATUS_OK);
        for (size_t k = 0; k < report.messages.count; k++) {
            const char *message = report.messages.items[k].text;
            assert_null(u8_check((const uint8_t *)message, strlen(message)));
            assert_null(strpbrk(message, "\n\r\x1b"));
        }
        scenario_free(scenario);
        report_free(&report);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overrides_replace_keys_and_their_alternatives),
        cmocka_unit_test(faulty_overrides_are_named),
        cmocka_unit_test(rewriting_keeps_comments_and_layout),
        cmocka_unit_test(retyped_and_rewritten_text_gives_the_same_scene),
        cmocka_unit_test(damaged_text_loads_or_gets_readable_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
