// What the tests of the scenario reader share.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "scenario/scenario.h"

// Two lines, so what follows starts on line 3.
#define SMALL_DOMAIN "[domain]\nsize = 4, 3 um\n"
#define NO_OVERRIDES ((Overrides){0})
#define SET(...)                                                                                   \
    ((Overrides){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))})
#define EACH(item, array)                                                                          \
    for (__typeof__ (&*(array))(item) = (array); (item) < (array) + COUNT_OF(array); (item)++)

static inline void assert_close(double found, double expected) {
    if (!(fabs(found - expected) <= 1e-12 * fabs(expected))) {
        fail_msg("%.17g is not %.17g", found, expected);
    }
}

static inline void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("\"%s\" lacks \"%s\"", text, part);
    }
}

static inline Scenario *accepted(const char *text, Overrides overrides) {
    Report report = {0};
    Scenario *scenario = NULL;
    if (scenario_parse("folder/test.ini", text, overrides, &scenario, &report) != STATUS_OK) {
        fail_msg("%s", report.messages.items[0].text);
    }
    assert_int_equal(report.messages.count, 0);
    return scenario;
}

static inline Report refused(const char *text, Overrides overrides) {
    Report report = {0};
    Scenario *scenario = NULL;
    if (scenario_parse("test.ini", text, overrides, &scenario, &report) != STATUS_BAD_INPUT) {
        fail_msg("this was accepted: %.300s", text);
    }
    assert_null(scenario);
    return report;
}

// One mistake must give one message.
static inline void assert_one_error(const char *text, Overrides overrides, const char *place,
                                    const char *cause) {
    Report report = refused(text, overrides);
    assert_contains(report.messages.items[0].text, cause);
    assert_contains(report.messages.items[0].text, place);
    if (report.messages.count > 1) {
        fail_msg("a second message: %s", report.messages.items[1].text);
    }
    report_free(&report);
}

// Xorshift, so that a seed gives the same cases everywhere.
static inline size_t random_below(uint64_t *seed, size_t bound) {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 7;
    *seed ^= *seed << 17;
    return (size_t)(*seed >> 11) % bound;
}

#define PICK(seed, array) ((array)[random_below(seed, COUNT_OF(array))])
