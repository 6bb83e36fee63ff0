// One section, checked against the key table, with its defaults filled in.
#pragma once

#include "scenario/document.h"
#include "scenario/fingerprint.h"
#include "scenario/value.h"

typedef struct {
    const Key *key;
    const Entry *entry; // NULL for a default
    Value value;        // zeroed if it was faulty
    uint64_t hash;      // of what it means; 0 if that is the default
} FormField;

typedef struct {
    const Block *block;
    const char *type; // NULL if the section has none, or a faulty one
    FormField *fields;
    size_t field_count;
    bool sound; // no mistake so far, so checks that involve several keys are worth making
    Mistakes *mistakes;
    Pool pool;
} Form;

Form form_fill(const Block *block, Calculator *calculator, Mistakes *mistakes);
void form_free(Form *form);

// Whether the user gave the key.
bool form_has(const Form *form, const char *key);
// These give zeros, or NULL, for a key that is faulty, or absent with no default.
const Value *form_value(const Form *form, const char *key);
double form_number(const Form *form, const char *key); // also 0 for `auto` and `off`
int64_t form_whole(const Form *form, const char *key);
int form_word(const Form *form, const char *key);
void form_numbers(const Form *form, const char *key, double *numbers, size_t count);
Band form_band(const Form *form, const char *key);

// Tells the fingerprints what some keys mean, in place of their values: where the default depends
// on other keys, or where there are several ways to say the same. `keys` is a list of names, and
// the first of them takes the hash, whether it is given or not. A new key must take 0 at its
// default.
void form_means(Form *form, const char *keys, uint64_t hash);
// Adds the section to one fingerprint for each KeyEffect, unless it has nothing to add.
void form_add_to_fingerprints(const Form *form, uint64_t fingerprints[AFFECTS_NOTHING]);

// The key's line, or the section's if the key was not given.
Origin form_origin(const Form *form, const char *key);
// Reports a mistake at a key. Returns false.
PRINTF_LIKE(3) bool form_refuse(Form *form, const char *key, const char *format, ...);
// The section's name and origins, copied into the pool.
Section form_section(const Form *form, Pool *pool);
// Refuses a key that is given, in place of what has been said about it.
void form_explain(Form *form, const char *key, const char *reason);
