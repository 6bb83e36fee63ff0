#include "scenario/keys.h"

#include <string.h>

#include "core/list.h"
#include "scenario/names.h"

typedef struct {
    const char *other, *usual;
} Synonym;

static const Synonym KEY_SYNONYMS[] = {
    {"wavelength", "frequency"},      {"wavelengths", "frequencies"}, {"centre", "center"},
    {"polarisation", "polarization"}, {"colourmap", "colormap"},
};

static const Synonym WORD_SYNONYMS[] = {
    {"box", "rectangle"}, {"cylinder", "circle"}, {"grey", "gray"}, {"x", "+x"}, {"y", "+y"},
    {"z", "+z"},          {"yes", "on"},          {"true", "on"},   {"1", "on"}, {"no", "off"},
    {"false", "off"},     {"0", "off"},
};

static const char *usual_name(const char *name, const Synonym *synonyms, size_t count) {
    for (size_t k = 0; k < count; k++) {
        if (strcasecmp(name, synonyms[k].other) == 0) {
            return synonyms[k].usual;
        }
    }
    return name;
}

const char *usual_key(const char *name) {
    return usual_name(name, KEY_SYNONYMS, COUNT_OF(KEY_SYNONYMS));
}

bool key_applies(const Key *key, const char *type) {
    return !type || !key->types || name_is_listed(type, key->types);
}

static bool is_called(const Key *key, const char *name) {
    const size_t length = strlen(key->name);
    if (strncasecmp(name, key->name, length) != 0) {
        return false;
    }
    const char *number = name + length;
    return number[key->numbered ? strspn(number, "0123456789") : 0] == '\0';
}

const Key *key_find(SectionKind kind, const char *name, const char *type) {
    const SectionRules *rules = section_rules(kind);
    name = usual_key(name);
    for (size_t k = 0; k < rules->key_count; k++) {
        if (is_called(&rules->keys[k], name) && key_applies(&rules->keys[k], type)) {
            return &rules->keys[k];
        }
    }
    return NULL;
}

int key_word(const Key *key, const char *word) {
    const char *usual = usual_name(word, WORD_SYNONYMS, COUNT_OF(WORD_SYNONYMS));
    for (int k = 0; key->words && key->words[k]; k++) {
        if (strcasecmp(usual, key->words[k]) == 0 || strcasecmp(word, key->words[k]) == 0) {
            return k;
        }
    }
    return NO_WORD;
}

const Measure *key_measure(const Key *key, size_t item) {
    item = item < KEY_MEASURES ? item : KEY_MEASURES - 1;
    while (item > 0 && !key->measures[item]) {
        item--;
    }
    return key->measures[item];
}

static bool replaces(const Key *key, const Key *other, const char *other_value) {
    return name_is_listed(other->name, key->instead_of) &&
           !(key->serves_auto && name_equals(other_value, "auto"));
}

bool keys_conflict(const Key *a, const char *a_value, const Key *b, const char *b_value) {
    return replaces(a, b, b_value) || replaces(b, a, a_value);
}

const char *view_field_name(ViewField field) {
    return key_find(SECTION_VIEW, "field", NULL)->words[field];
}

const char *colormap_name(Colormap colormap) {
    return key_find(SECTION_VIEW, "colormap", NULL)->words[colormap];
}
