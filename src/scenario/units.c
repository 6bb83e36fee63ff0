#include "scenario/units.h"

#include <string.h>

#include "core/constants.h"
#include "core/list.h"
#include "scenario/names.h"

static const DimensionFacts DIMENSIONS[] = {
    [DIMENSION_NONE] = {"a plain number", "", "1.5", {{0}}},
    [DIMENSION_LENGTH] = {"a length", "m", "1.5 um", {{2}}},
    [DIMENSION_TIME] = {"a duration", "s", "2 ns", {{0, 2}}},
    [DIMENSION_FREQUENCY] = {"a frequency", "Hz", "2.4 GHz", {{0, -2}}},
    [DIMENSION_ANGLE] = {"an angle", "rad", "30 deg", {{0, 0, 0, 0, 2}}},
    [DIMENSION_SPEED] = {"a speed", "m/s", "3e8 m/s", {{2, -2}}},
    [DIMENSION_CONDUCTANCE] = {"a conductance", "S", "1 mS", {{0, 0, -2, 2}}},
    [DIMENSION_CONDUCTIVITY] = {"a conductivity", "S/m", "10 mS/m", {{-2, 0, -2, 2}}},
    [DIMENSION_VOLTAGE] = {"a voltage", "V", "1 V", {{0, 0, 2}}},
    [DIMENSION_CURRENT] = {"a current", "A", "1 A", {{0, 0, 0, 2}}},
    [DIMENSION_ELECTRIC_FIELD] = {"an electric field", "V/m", "1 V/m", {{-2, 0, 2}}},
    [DIMENSION_MAGNETIC_FIELD] = {"a current per length", "A/m", "1 A/m", {{-2, 0, 0, 2}}},
    [DIMENSION_ELECTRIC_MOMENT] = {"a current times a length", "A m", "1 A m", {{2, 0, 0, 2}}},
    [DIMENSION_MAGNETIC_MOMENT] = {"a voltage times a length", "V m", "1 V m", {{2, 0, 2}}},
    [DIMENSION_POWER] = {"a power", "W", "1 W", {{0, 0, 2, 2}}},
    [DIMENSION_LINE_POWER] = {"a power per length", "W/m", "1 W/m", {{-2, 0, 2, 2}}},
    [DIMENSION_MODE_AMPLITUDE] = {"a mode's amplitude", "√(W/m)", "sqrt(2 W/m)", {{-1, 0, 1, 1}}},
    [DIMENSION_ROOT_POWER] = {"the root of a power", "√W", "sqrt(2 W)", {{0, 0, 1, 1}}},
    [DIMENSION_RESISTANCE] = {"a resistance", "ohm", "50 ohm", {{0, 0, 2, -2}}},
    [DIMENSION_INDUCTANCE] = {"an inductance", "H", "2.2 nH", {{0, 2, 2, -2}}},
    [DIMENSION_CAPACITANCE] = {"a capacitance", "F", "4.7 pF", {{0, 2, -2, 2}}},
    [DIMENSION_OTHER] = {"of another dimension", "", "", {{0}}},
};

const DimensionFacts *dimension_facts(Dimension dimension) {
    return &DIMENSIONS[dimension];
}

Dimension dimension_of(Powers powers) {
    Dimension dimension = DIMENSION_NONE;
    while (dimension < DIMENSION_OTHER &&
           memcmp(&powers, &DIMENSIONS[dimension].powers, sizeof powers) != 0) {
        dimension++;
    }
    return dimension;
}

typedef struct {
    const char *symbol;
    const char *usual_prefixes; // NULL: it takes no prefix at all
    Unit unit;
} UnitRow;

static const UnitRow UNITS[] = {
    {"m", "pnumck", {1, DIMENSION_LENGTH}},
    {"s", "afpnum", {1, DIMENSION_TIME}},
    {"Hz", "kMGTP", {1, DIMENSION_FREQUENCY}},
    {"eV", "umk", {ELEMENTARY_CHARGE / PLANCK_CONSTANT, DIMENSION_FREQUENCY}},
    {"rad/s", "kMGTP", {1 / (2 * PI), DIMENSION_FREQUENCY}},
    {"deg", NULL, {PI / 180, DIMENSION_ANGLE}},
    {"degree", NULL, {PI / 180, DIMENSION_ANGLE}},
    {"degrees", NULL, {PI / 180, DIMENSION_ANGLE}},
    {"°", NULL, {PI / 180, DIMENSION_ANGLE}},
    {"º", NULL, {PI / 180, DIMENSION_ANGLE}},
    {"rad", "um", {1, DIMENSION_ANGLE}},
    {"micron", NULL, {1e-6L, DIMENSION_LENGTH}},
    {"microns", NULL, {1e-6L, DIMENSION_LENGTH}},
    {"Å", NULL, {1e-10L, DIMENSION_LENGTH}},
    {"mil", NULL, {25.4e-6L, DIMENSION_LENGTH}},
    {"in", NULL, {25.4e-3L, DIMENSION_LENGTH}},
    {"ft", NULL, {0.3048L, DIMENSION_LENGTH}},
    {"sec", "fpnum", {1, DIMENSION_TIME}},
    {"seconds", NULL, {1, DIMENSION_TIME}},
    {"min", NULL, {60, DIMENSION_TIME}},
    {"h", NULL, {3600, DIMENSION_TIME}},
    {"m/s", NULL, {1, DIMENSION_SPEED}},
    {"S", "mk", {1, DIMENSION_CONDUCTANCE}},
    {"S/m", "numdkM", {1, DIMENSION_CONDUCTIVITY}},
    {"S/cm", "umk", {100, DIMENSION_CONDUCTIVITY}},
    {"V", "numkM", {1, DIMENSION_VOLTAGE}},
    {"A", "numk", {1, DIMENSION_CURRENT}},
    {"V/m", "numkMG", {1, DIMENSION_ELECTRIC_FIELD}},
    {"V/cm", "mkM", {100, DIMENSION_ELECTRIC_FIELD}},
    {"A/m", "numkM", {1, DIMENSION_MAGNETIC_FIELD}},
    {"W", "numkM", {1, DIMENSION_POWER}},
    {"W/m", "numkM", {1, DIMENSION_LINE_POWER}},
    {"ohm", "kM", {1, DIMENSION_RESISTANCE}},
    {"ohms", "kM", {1, DIMENSION_RESISTANCE}},
    {"Ω", "kM", {1, DIMENSION_RESISTANCE}},
    {"H", "pnum", {1, DIMENSION_INDUCTANCE}},
    {"F", "fpnu", {1, DIMENSION_CAPACITANCE}},
};

typedef struct {
    const char *symbol;
    char letter;
    long double factor;
} Prefix;

// The micro sign and the Greek letter look alike, and both occur.
static const Prefix PREFIXES[] = {
    {"", 0, 1},         {"n", 'n', 1e-9L}, {"u", 'u', 1e-6L},  {"µ", 'u', 1e-6L},
    {"μ", 'u', 1e-6L},  {"m", 'm', 1e-3L}, {"c", 'c', 1e-2L},  {"d", 'd', 1e-1L},
    {"k", 'k', 1e3L},   {"M", 'M', 1e6L},  {"G", 'G', 1e9L},   {"T", 'T', 1e12L},
    {"P", 'P', 1e15L},  {"E", 'E', 1e18L}, {"p", 'p', 1e-12L}, {"f", 'f', 1e-15L},
    {"a", 'a', 1e-18L},
};

static bool spells(const char *symbol, const Prefix *prefix, const UnitRow *row, bool exactly) {
    const size_t length = strlen(prefix->symbol);
    // A bare H stands for hours.
    if (prefix->letter ? !row->usual_prefixes : row->unit.dimension == DIMENSION_INDUCTANCE) {
        return false;
    }
    if (exactly) {
        return strncmp(symbol, prefix->symbol, length) == 0 &&
               strcmp(symbol + length, row->symbol) == 0;
    }
    return (!prefix->letter || strchr(row->usual_prefixes, prefix->letter)) &&
           strncasecmp(symbol, prefix->symbol, length) == 0 &&
           name_equals(symbol + length, row->symbol);
}

// With `exactly`, the first match is the only one.
static size_t count_matches(const char *symbol, bool exactly, Unit *unit) {
    size_t matches = 0;
    for (const UnitRow *row = UNITS; row < UNITS + COUNT_OF(UNITS); row++) {
        for (const Prefix *prefix = PREFIXES; prefix < PREFIXES + COUNT_OF(PREFIXES); prefix++) {
            if (spells(symbol, prefix, row, exactly)) {
                *unit = (Unit){prefix->factor * row->unit.size, row->unit.dimension};
                matches++;
                if (exactly) {
                    return matches;
                }
            }
        }
    }
    return matches;
}

UnitMatch unit_find(const char *symbol, Unit *unit) {
    if (count_matches(symbol, true, unit) > 0) {
        return UNIT_FOUND;
    }
    const size_t matches = count_matches(symbol, false, unit);
    return matches == 0 ? UNIT_UNKNOWN : matches == 1 ? UNIT_FOUND : UNIT_AMBIGUOUS;
}
