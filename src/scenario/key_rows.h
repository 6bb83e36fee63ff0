// The short forms in which the rows of the key table are written.
#pragma once

#include "core/constants.h"
#include "core/list.h"
#include "scenario/keys.h"
#include "scenario/limits.h"

static const Measure COORDINATE = {DIMENSION_LENGTH, -1e12, 1e12, false};
static const Measure LENGTH = {DIMENSION_LENGTH, 1e-15, 1e12, false};
static const Measure LENGTH_OR_0 = {DIMENSION_LENGTH, 0, 1e12, false};
static const Measure DURATION = {DIMENSION_TIME, 1e-21, 1e6, false};
static const Measure DURATION_OR_0 = {DIMENSION_TIME, 0, 1e6, false};
static const Measure FREQUENCY = {DIMENSION_FREQUENCY, 1e-3, 1e21, false};
static const Measure RATE = {DIMENSION_FREQUENCY, 0, 1e21, false};
static const Measure ANGLE = {DIMENSION_ANGLE, -4 * PI, 4 * PI, false};
static const Measure ELEVATION = {DIMENSION_ANGLE, -PI / 2, PI / 2, false};
static const Measure PHASE = {DIMENSION_ANGLE, -2e4 * PI, 2e4 * PI, false};
static const Measure CONDUCTIVITY = {DIMENSION_CONDUCTIVITY, 0, 1e12, false};
static const Measure RESISTANCE = {DIMENSION_RESISTANCE, 1e-6, 1e12, false};
static const Measure STRENGTH = {DIMENSION_NONE, 0, 1e9, false};
static const Measure AMPLITUDE = {DIMENSION_OTHER, -1e15, 1e15, false};
static const Measure SWEPT = {DIMENSION_OTHER, -1e30, 1e30, false};
static const Measure POSITIVE = {DIMENSION_OTHER, 1e-30, 1e30, false};

#define NUMBER(low, high) .measures = {&(const Measure){DIMENSION_NONE, low, high, false}}
#define WHOLE(low, high) .measures = {&(const Measure){DIMENSION_NONE, low, high, true}}
#define ONE(measure) .measures = {&(measure)}
#define TWO .least = 2, .most = 2
#define PAIR(measure) ONE(measure), TWO
#define PER_AXIS .least = 2, .most = 3
#define VECTOR(measure) ONE(measure), PER_AXIS
#define OR(...)                                                                                    \
    .words = (const char *const[]) {                                                               \
        __VA_ARGS__, NULL                                                                          \
    }
#define CHOICE(...) .kind = VALUE_WORDS, OR(__VA_ARGS__)
#define SWITCH CHOICE("off", "on")
#define BOUNDARIES CHOICE("pml", "absorber", "pec", "pmc", "periodic")
#define MIRRORS CHOICE("none", "pec", "pmc")
#define COMPONENTS "ex", "ey", "ez", "hx", "hy", "hz"
#define POLARIZATIONS CHOICE("te", "tm")
#define ALL_DIRECTIONS CHOICE("+x", "-x", "+y", "-y", "+z", "-z")
// A key counts for everything in fingerprint.h, unless its row has one of these.
#define NOT_MEDIA .effect = AFFECTS_FIELDS
#define NOT_FIELDS .effect = AFFECTS_RESULTS
#define NOT_PHYSICS .effect = AFFECTS_NOTHING

#define KEYS(table) table, COUNT_OF(table)

// The sections whose rows have files of their own.
extern const SectionRules MATERIAL_RULES, SHAPE_RULES, SOURCE_RULES, MONITOR_RULES, PORT_RULES,
    PORTS_RULES;
