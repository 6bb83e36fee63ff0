// What the parts of a scenario share: where they were typed, and lists and bands of numbers.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/report.h"

typedef struct {
    const char *key; // as the key table spells it
    Origin origin;
    const char *value; // as typed, without its comment
    double numbers[3]; // its first ones, in SI units
} KeyOrigin;

// Where a section and the keys given in it stand, for messages.
typedef struct {
    const char *name; // as typed; "" for a section that takes none
    Origin origin;
    const KeyOrigin *keys;
    size_t key_count;
} Section;

typedef struct {
    const double *values;
    size_t count;
} Numbers;

// Frequencies in Hz, low <= high. Both are 0 where no band is given.
typedef struct {
    double low, high;
} Band;

bool section_has(const Section *section, const char *key);
// As typed, or "" if the key was not given.
const char *section_value(const Section *section, const char *key);
// Its first three numbers, with zeros where there are none.
const double *section_numbers(const Section *section, const char *key);
// The key's line, or the section's if the key was not given.
Origin section_origin(const Section *section, const char *key);
