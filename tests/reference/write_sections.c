// Prints python/libfdtd/sections.py, a class for each section and type, from the key table.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "scenario/keys.h"
#include "scenario/names.h"

// A key's other name, under which Python takes plain numbers for metres. NULL if it has none.
static const char *wavelength_name(const Key *key) {
    return strcmp(key->name, "frequency") == 0     ? "wavelength"
           : strcmp(key->name, "frequencies") == 0 ? "wavelengths"
                                                   : NULL;
}

static const char *attribute_name(const Key *key) {
    return strcmp(key->name, "from") == 0 ? "from_" : key->name;
}

static bool is_switch(const Key *key) {
    return key->kind == VALUE_WORDS && key_word(key, "off") == 0 && key_word(key, "on") == 1;
}

static void write_capitalized(const char *word) {
    printf("%c%s", toupper((unsigned char)*word), word + 1);
}

// "Domain", "Rectangle" or "PlaneSource".
static void write_class_name(SectionKind kind, const char *type) {
    if (type) {
        write_capitalized(type);
    }
    if (!type || kind != SECTION_SHAPE) {
        write_capitalized(section_rules(kind)->name);
    }
}

static void write_words_type(const Key *key) {
    for (size_t k = 0; key->words[k]; k++) {
        printf("%s\"%s\"", k > 0 ? ", " : "Literal[", key->words[k]);
    }
    printf("]%s", is_switch(key) ? " | bool" : key->most > 1 ? " | Sequence[str]" : "");
}

static void write_type(const Key *key) {
    static const char *const types[] = {[VALUE_PLACE] = "Numbers",
                                        [VALUE_UNIT] = "Number",
                                        [VALUE_MATERIAL] = "Name",
                                        [VALUE_PATH] = "File",
                                        [VALUE_TEXT] = "Text"};
    if (key->kind == VALUE_WORDS) {
        write_words_type(key);
    } else if (key->kind == VALUE_NUMBERS) {
        printf("Number%s", key->most > 1 ? "s" : "");
    } else {
        printf("%s", types[key->kind]);
    }
}

// The arguments of `key` that say what it holds.
static void write_measures(const Key *key) {
    static const char *const kinds[] = {[VALUE_WORDS] = "words",
                                        [VALUE_MATERIAL] = "text",
                                        [VALUE_PATH] = "path",
                                        [VALUE_TEXT] = "text"};
    if (!key->measures[0]) {
        printf("\"%s\"", is_switch(key) ? "switch" : kinds[key->kind]);
        return;
    }
    printf("\"numbers\"");
    for (size_t k = 0; k < KEY_MEASURES && key->measures[k]; k++) {
        printf(", \"%s\"", dimension_facts(key->measures[k]->dimension)->unit);
    }
    printf("%s", key->numbered ? ", numbered=True" : "");
}

static void write_alternatives(SectionKind kind, const char *type, const Key *key,
                               const char *other_name) {
    const SectionRules *rules = section_rules(kind);
    bool any = other_name != NULL;
    if (any) {
        printf(", instead_of=\"%s", other_name);
    }
    for (const Key *other = rules->keys; other < rules->keys + rules->key_count; other++) {
        if (key_applies(other, type) && keys_conflict(key, "", other, "")) {
            printf("%s%s", any ? " " : ", instead_of=\"", attribute_name(other));
            if (wavelength_name(other)) {
                printf(" %s", wavelength_name(other));
            }
            any = true;
        }
    }
    printf("%s", any ? "\"" : "");
}

static void write_attribute(SectionKind kind, const char *type, const Key *key) {
    const char *wavelength = wavelength_name(key);
    printf("    %s: ", attribute_name(key));
    write_type(key);
    printf(" | None = key(");
    write_measures(key);
    write_alternatives(kind, type, key, wavelength);
    printf(")\n");
    if (wavelength) {
        printf("    %s: ", wavelength);
        write_type(key);
        printf(" | None = key(\"numbers\", \"m\"");
        write_alternatives(kind, type, key, key->name);
        printf(")\n");
    }
}

static bool has_alternative(SectionKind kind, const char *type, const Key *key) {
    const SectionRules *rules = section_rules(kind);
    for (const Key *other = rules->keys; other < rules->keys + rules->key_count; other++) {
        if (key_applies(other, type) && keys_conflict(key, "", other, "")) {
            return true;
        }
    }
    return false;
}

static void write_help(SectionKind kind, const char *type, const Key *key) {
    printf("    %s: %s.", attribute_name(key), key->help);
    if (key->fallback) {
        printf(" Default: `%s`.", key->fallback);
    }
    printf("%s%s\n", key->required && !has_alternative(kind, type, key) ? " Required." : "",
           key->numbered ? " Several are a list of tuples." : "");
    if (wavelength_name(key)) {
        printf("    %s: `%s`, as a length in vacuum.\n", wavelength_name(key), key->name);
    }
}

typedef void WriteKey(SectionKind kind, const char *type, const Key *key);

static void write_keys(SectionKind kind, const char *type, WriteKey *write) {
    const SectionRules *rules = section_rules(kind);
    for (const Key *key = rules->keys; key < rules->keys + rules->key_count; key++) {
        if (key_applies(key, type) && strcmp(key->name, "type") != 0) {
            write(kind, type, key);
        }
    }
}

static void write_class(SectionKind kind, const char *type) {
    const SectionRules *rules = section_rules(kind);
    printf("\n\n@dataclass(kw_only=True, repr=False, eq=False)\nclass ");
    write_class_name(kind, type);
    printf("(");
    if (type) {
        write_class_name(kind, NULL);
    } else {
        printf("%sSection", rules->most > 1 ? "Named" : "");
    }
    printf("):\n    \"\"\"`[%s%s]`", rules->name, rules->most > 1 ? " NAME" : "");
    if (type) {
        printf(" with `type = %s`", type);
    }
    printf(". %s\n\n", rules->help);
    write_keys(kind, type, write_help);
    printf("    \"\"\"\n\n    %s = \"%s\"\n", type ? "type" : "kind", type ? type : rules->name);
    write_keys(kind, type, write_attribute);
}

static void write_base_class(SectionKind kind) {
    const SectionRules *rules = section_rules(kind);
    printf("\n\nclass ");
    write_class_name(kind, NULL);
    printf("(NamedSection):\n    \"\"\"%s Each type has a class of its own.\"\"\"\n\n"
           "    kind = \"%s\"\n",
           rules->help, rules->name);
}

static void write_definition(SectionKind kind, const char *type) {
    if (!type && key_find(kind, "type", NULL)) {
        write_base_class(kind);
    } else {
        write_class(kind, type);
    }
}

static void write_export(SectionKind kind, const char *type) {
    printf("    \"");
    write_class_name(kind, type);
    printf("\",\n");
}

static void write_classes(void write(SectionKind kind, const char *type)) {
    for (SectionKind kind = SECTION_PARAMS + 1; kind < SECTION_KIND_COUNT; kind++) {
        const Key *types = key_find(kind, "type", NULL);
        write(kind, NULL);
        for (size_t k = 0; types && types->words[k]; k++) {
            write(kind, types->words[k]);
        }
    }
}

int main(void) {
    printf(
        "\"\"\"A class for each section and type. `make reference` writes this file from the key "
        "table.\"\"\"\n\n"
        "# ruff: noqa: E501\n# fmt: off\n\n"
        "from collections.abc import Sequence\n"
        "from dataclasses import dataclass\n"
        "from typing import Literal\n\n"
        "from ._section import File, Name, NamedSection, Number, Numbers, Section, Text, key\n\n"
        "__all__ = [\n");
    write_classes(write_export);
    printf("]\n");
    write_classes(write_definition);
    return 0;
}
