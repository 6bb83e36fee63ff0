// Dimensions, and the units that a scenario may use.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { BASE_METRE, BASE_SECOND, BASE_VOLT, BASE_AMPERE, BASE_RADIAN, BASE_COUNT } BaseUnit;

// Twice the power of each base unit, so that a square root has a dimension too.
typedef struct {
    int8_t halves[BASE_COUNT];
} Powers;

typedef enum {
    DIMENSION_NONE,
    DIMENSION_LENGTH,
    DIMENSION_TIME,
    DIMENSION_FREQUENCY,
    DIMENSION_ANGLE,
    DIMENSION_SPEED,
    DIMENSION_CONDUCTANCE,
    DIMENSION_CONDUCTIVITY,
    DIMENSION_VOLTAGE,
    DIMENSION_CURRENT,
    DIMENSION_ELECTRIC_FIELD,
    DIMENSION_MAGNETIC_FIELD,
    DIMENSION_ELECTRIC_MOMENT,
    DIMENSION_MAGNETIC_MOMENT,
    DIMENSION_POWER,
    DIMENSION_LINE_POWER,
    DIMENSION_MODE_AMPLITUDE,
    DIMENSION_ROOT_POWER,
    DIMENSION_RESISTANCE,
    DIMENSION_INDUCTANCE,
    DIMENSION_CAPACITANCE,
    DIMENSION_OTHER, // any other powers
} Dimension;

typedef struct {
    const char *noun;    // "a length"
    const char *unit;    // "m"
    const char *example; // "1.5 um"
    Powers powers;
} DimensionFacts;

const DimensionFacts *dimension_facts(Dimension dimension);
Dimension dimension_of(Powers powers);

typedef struct {
    long double size; // in SI units; the extra digits make 3300 nm and 3.3 um the same double
    Dimension dimension;
} Unit;

typedef enum { UNIT_UNKNOWN, UNIT_FOUND, UNIT_AMBIGUOUS } UnitMatch;

// An exact spelling wins. Any other case will do where it fits only one unit in common use.
UnitMatch unit_find(const char *symbol, Unit *unit);
