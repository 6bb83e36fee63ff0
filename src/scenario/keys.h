// The one table of sections and keys, which drives reading, checking, suggestions, the
// fingerprints and the reference page.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "scenario/scenario.h"
#include "scenario/units.h"

typedef enum {
    SECTION_PARAMS,
    SECTION_DOMAIN,
    SECTION_RUN,
    SECTION_MATERIAL,
    SECTION_SHAPE,
    SECTION_REFINE,
    SECTION_SOURCE,
    SECTION_MONITOR,
    SECTION_PORT,
    SECTION_PORTS,
    SECTION_VIEW,
    SECTION_OUTPUT,
    SECTION_SWEEP,
    SECTION_KIND_COUNT
} SectionKind;

// What one number must be. The range is in SI units, and includes its ends.
typedef struct {
    Dimension dimension; // DIMENSION_OTHER: it depends on other keys
    double low, high;
    bool whole;
} Measure;

typedef enum {
    VALUE_NUMBERS, // or one of `words`
    VALUE_WORDS,
    VALUE_PLACE, // one of `words`, which may be followed by a number
    VALUE_UNIT,  // a length, or a bare unit of length
    VALUE_MATERIAL,
    VALUE_PATH,
    VALUE_TEXT,
} ValueKind;

enum { KEY_MEASURES = 3, NO_WORD = -1 };

// Lists of names are separated by spaces.
typedef struct {
    const char *name;
    const char *types;                     // those of its section's types that take it; NULL: all
    const Measure *measures[KEY_MEASURES]; // of each item; the last one given serves the rest
    size_t least, most;                    // items; 0 stands for 1
    const char *const *words;              // ends with NULL; in the order of the enum they name
    ValueKind kind;
    KeyEffect effect;       // a row that leaves it out affects everything
    bool required;          // unless a key is given that it conflicts with
    bool numbered;          // also NAME2, NAME3, ...
    bool serves_auto;       // its alternatives may stand beside it if they are `auto`
    const char *instead_of; // keys that it conflicts with
    const char *needs;      // a key that must come with it
    const char *fallback;   // the default, as a user would write it
    const char *help;
    const char *advice; // for a number that is out of range
} Key;

typedef struct {
    const char *name;
    size_t most; // sections of this kind; they have names if there may be several
    const Key *keys;
    size_t key_count;
    const char *help;
    KeyEffect effect; // AFFECTS_NOTHING leaves all its keys out of the fingerprints
} SectionRules;

const SectionRules *section_rules(SectionKind kind);

// The table's spelling of a key that has several, such as `centre`; else the name itself.
const char *usual_key(const char *name);
// NULL if a section of this type has no such key. A NULL type stands for any.
const Key *key_find(SectionKind kind, const char *name, const char *type);
bool key_applies(const Key *key, const char *type);
// The word's place in key->words, or NO_WORD.
int key_word(const Key *key, const char *word);
const Measure *key_measure(const Key *key, size_t item);
// Whether two keys with these values say the same thing in two ways.
bool keys_conflict(const Key *a, const char *a_value, const Key *b, const char *b_value);
