// Numbers, units, expressions and lists.
#include "core/constants.h"
#include "unit/reading.h"

#define PARAMETERS "[params]\nr = 400 nm\nslab-width = 2 um\nm = 3\ns = 5 um\nλ = 1.5 um\nx = "

static Scenario *with_x(const char *expression) {
    char text[2000];
    snprintf(text, sizeof text, SMALL_DOMAIN PARAMETERS "%s\n", expression);
    return accepted(text, NO_OVERRIDES);
}

static void expressions_have_their_value_and_unit(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double value;
        const char *unit;
    } cases[] = {
        {"1.55 um", 1.55e-6, "m"},
        {"1.55µm", 1.55e-6, "m"},
        {"−1.55\u00a0μm", -1.55e-6, "m"},
        {"2.4GHz", 2.4e9, "Hz"},
        {"2.4 ghz", 2.4e9, "Hz"},
        {"5 mhz", 5e6, "Hz"},
        {"5 mHz", 5e-3, "Hz"},
        {"3 MM", 3e-3, "m"},
        {"10 mS/m", 0.01, "S/m"},
        {"10 ms", 0.01, "s"},
        {"10 mS", 0.01, "S"},
        {"10 min", 600, "s"},
        {"10 mil", 254e-6, "m"},
        {"1 eV", 2.417989242084918e14, "Hz"},
        {"(2*pi) rad/s", 1, "Hz"},
        {"30°", PI / 6, "rad"},
        {"R + 200 nm", 6e-7, "m"},
        {"(1/2) um", 5e-7, "m"},
        {"1/(2) um * 1 um", 0.5, ""},
        {"slab-width-r", 1.6e-6, "m"},
        {"m * 2 m", 6, "m"},
        {"s / 2 s", 2.5e-6, "m/s"},
        {"c0 / Λ", SPEED_OF_LIGHT / 1.5e-6, "Hz"},
        {"sqrt(r² + (300 nm)^2)", 5e-7, "m"},
        {"-2^2", -4, ""},
        {"2**3 × .5e1", 40, ""},
        {"r * SIN(30 deg)", 2e-7, "m"},
        {"r * cos(pi/3)", 2e-7, "m"},
        {"atan(1) + 45 deg", PI / 2, "rad"},
        {"max(r, 1 um, 2 nm)", 1e-6, "m"},
        {"round(s / r + 0.1)", 13, ""},
        {"r - r", 0, ""},
    };
    EACH(known, cases) {
        Scenario *scenario = with_x(known->text);
        const Parameter *x = &scenario->parameters[scenario->parameter_count - 1];
        assert_close(x->value, known->value);
        assert_string_equal(x->unit, known->unit);
        scenario_free(scenario);
    }
}

static void faulty_expressions_name_their_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"r + 1", "differ in dimension"},
        {"1 PHz + 1 nm", "differ in dimension"},
        {"exp(r)", "differ in dimension"},
        {"10^3 nm", "binds"},
        {"sin(30)", "needs its unit"},
        {"1,55 um", "comma"},
        {"1 000 nm", "operator is missing"},
        {"2 r", "operator is missing"},
        {"2 furlongs", "unknown unit"},
        {"10 ms/m", "case"},
        {"slab-widht", "unknown name"},
        {"2 * um", "after a number"},
        {"1/0", "finite"},
        {"1e999", "finite"},
        {"sqrt(-1)", "finite"},
        {"(1 + 2", "incomplete"},
        {"1 +", "incomplete"},
        {"0x10", "unknown unit"},
        {"nan", "unknown name"},
        {"1 > 0", "cannot read"},
        {"m(2)", "'*'"},
        {"", "one quantity"},
    };
    EACH(faulty, cases) {
        char text[400];
        snprintf(text, sizeof text, SMALL_DOMAIN PARAMETERS "%s\ny = 2 * x\n", (*faulty)[0]);
        assert_one_error(text, NO_OVERRIDES, "test.ini:9: error: x = ", (*faulty)[1]);
    }
}

static void a_unit_that_could_be_a_parameter_is_refused(void **state) {
    (void)state;
    assert_one_error(SMALL_DOMAIN "[params]\nm = 3 um\nx = 2 m", NO_OVERRIDES,
                     ":5:", "both a unit");
    assert_one_error(SMALL_DOMAIN "[params]\na = 3 um\nx = 2a", NO_OVERRIDES, ":5:", "both a unit");
    scenario_free(accepted(SMALL_DOMAIN "[params]\nnm = 1e-9 m\na = 2 nm\nx = 2 A", NO_OVERRIDES));
}

static void a_closing_unit_serves_the_numbers_that_need_it(void **state) {
    (void)state;
    Scenario *scenario = accepted("[domain]\nsize = 16, 9 um\ncenter = 1 nm, 0\nbackground = m\n"
                                  "[material m]\ndebye = 9, 80 ps\nlorentz = 2, 0.5, 3 um\n",
                                  NO_OVERRIDES);
    const Response *responses = scenario->materials[0].responses;
    assert_close(scenario->domain.size[AXIS_X], 16e-6);
    assert_close(scenario->domain.center[AXIS_X], 1e-9);
    assert_close(responses[0].delta, 9);
    assert_close(responses[0].tau, 80e-12);
    assert_close(responses[1].delta, 2);
    assert_close(responses[1].frequency, SPEED_OF_LIGHT / 0.5e-6);
    scenario_free(scenario);
    assert_one_error("[domain]\nsize = 16 um, 9", NO_OVERRIDES, ":2:", "needs a unit");
    assert_one_error("[domain]\nsize = 16, 9 um + 1 nm", NO_OVERRIDES, ":2:", "needs a unit");
}

// The grid must not depend on the unit in which a length is written.
static void a_length_is_the_same_double_in_every_unit(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        const size_t nanometres = 1 + random_below(&seed, 99999);
        char text[200];
        snprintf(text, sizeof text, "[domain]\nsize = %zu nm, %zu.%03zu um\ncell = %zue-9 m",
                 nanometres, nanometres / 1000, nanometres % 1000, nanometres);
        Scenario *scenario = accepted(text, NO_OVERRIDES);
        assert_true(scenario->domain.size[AXIS_X] == scenario->domain.cell[AXIS_X]);
        assert_true(scenario->domain.size[AXIS_Y] == scenario->domain.cell[AXIS_X]);
        scenario_free(scenario);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_have_their_value_and_unit),
        cmocka_unit_test(faulty_expressions_name_their_cause),
        cmocka_unit_test(a_unit_that_could_be_a_parameter_is_refused),
        cmocka_unit_test(a_closing_unit_serves_the_numbers_that_need_it),
        cmocka_unit_test(a_length_is_the_same_double_in_every_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
