// Builds a scene's media, and reads them back from the problem's coefficients.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>

#include "core/constants.h"
#include "media/material.h"
#include "media/media_response.h"
#include "media/storage.h"
#include "model/model.h"

static const double FREQUENCY = 1e9;

typedef struct {
    Scenario *scenario;
    Model model;
    Report report;
} Scene;

static Scene scene;

static int close_scene(void **state) {
    (void)state;
    model_free(&scene.model);
    scenario_free(scene.scenario);
    report_free(&scene.report);
    scene = (Scene){0};
    return 0;
}

PRINTF_LIKE(2) static inline void open_after(const char *preamble, const char *format, ...) {
    char text[2000];
    va_list arguments;
    va_start(arguments, format);
    const size_t used = (size_t)snprintf(text, sizeof text, "%s", preamble);
    vsnprintf(text + used, sizeof text - used, format, arguments);
    va_end(arguments);
    close_scene(NULL);
    Model *model = &scene.model;
    if (scenario_parse("t.ini", text, (Overrides){0}, &scene.scenario, &scene.report) ||
        model_plan(scene.scenario, model, &scene.report)) {
        fail_msg("%s", scene.report.messages.items[0].text);
    }
    model->media =
        (Media){scene.scenario, &model->grid, part_of_whole(&model->grid), .frequency = FREQUENCY};
    assert_int_equal(
        media_build(&model->media, 1, &model->pool, &model->own_geometry, &scene.report),
        STATUS_OK);
    model->problem = model->media.coefficients;
}

static inline double complex response(Site site) {
    return media_response(&scene.model.media, site, FREQUENCY);
}

#define assert_close(value, expected, tolerance)                                                   \
    check_close(value, expected, tolerance, __FILE__, __LINE__)

static inline void check_close(double complex value, double complex expected, double tolerance,
                               const char *file, int line) {
    if (!(cabs(value - expected) <= tolerance * cabs(expected))) {
        fail_msg("%s:%d: %.9g%+.9gi is not %.9g%+.9gi", file, line, creal(value), cimag(value),
                 creal(expected), cimag(expected));
    }
}

static inline void assert_one_warning(const char *words) {
    assert_int_equal(scene.report.messages.count, 1);
    assert_non_null(strstr(scene.report.messages.items[0].text, words));
}
