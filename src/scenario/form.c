#include "scenario/form.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const FormField *find_field(const Form *form, const char *key) {
    for (size_t k = 0; k < form->field_count; k++) {
        if (strcmp(form->fields[k].key->name, key) == 0) {
            return &form->fields[k];
        }
    }
    return NULL;
}

bool form_has(const Form *form, const char *key) {
    const FormField *field = find_field(form, key);
    return field && field->entry;
}

const Value *form_value(const Form *form, const char *key) {
    static const Value nothing = {0};
    const FormField *field = find_field(form, key);
    return field ? &field->value : &nothing;
}

double form_number(const Form *form, const char *key) {
    const Value *value = form_value(form, key);
    return value->count > 0 ? value->numbers[0] : 0;
}

int64_t form_whole(const Form *form, const char *key) {
    return (int64_t)form_number(form, key);
}

int form_word(const Form *form, const char *key) {
    return form_value(form, key)->words[0];
}

void form_numbers(const Form *form, const char *key, double *numbers, size_t count) {
    const Value *value = form_value(form, key);
    for (size_t k = 0; k < count; k++) {
        numbers[k] = k < value->count ? value->numbers[k] : 0;
    }
}

Band form_band(const Form *form, const char *key) {
    double ends[2];
    form_numbers(form, key, ends, COUNT_OF(ends));
    return (Band){fmin(ends[0], ends[1]), fmax(ends[0], ends[1])};
}

Origin form_origin(const Form *form, const char *key) {
    const FormField *field = find_field(form, key);
    return field && field->entry ? field->entry->origin : form->block->origin;
}

static void refuse_entry(Form *form, const Entry *entry, const char *reason) {
    form->sound = false;
    if (*reason) {
        mistake(form->mistakes, entry->origin, "%s = %s: %s", phrase_excerpt(entry->key).text,
                phrase_excerpt(entry->value).text, reason);
    }
}

bool form_refuse(Form *form, const char *key, const char *format, ...) {
    char reason[2 * sizeof(Complaint)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    const FormField *field = find_field(form, key);
    if (field && field->entry) {
        refuse_entry(form, field->entry, reason);
    } else {
        mistake(form->mistakes, form->block->origin, "%s %s", block_title(form->block).text,
                reason);
    }
    form->sound = false;
    return false;
}

void form_explain(Form *form, const char *key, const char *reason) {
    const Entry *entry = find_field(form, key)->entry;
    Complaint start = {0};
    complain(&start, "%s = %s: ", phrase_excerpt(entry->key).text,
             phrase_excerpt(entry->value).text);
    mistakes_retract(form->mistakes, entry->origin, start.text);
    refuse_entry(form, entry, reason);
}

Section form_section(const Form *form, Pool *pool) {
    KeyOrigin *keys = pool_allocate(pool, form->block->entries.count, sizeof *keys);
    Section section = {pool_copy_text(pool, form->block->name), form->block->origin, keys, 0};
    for (size_t k = 0; keys && k < form->field_count && form->fields[k].entry; k++) {
        const Entry *entry = form->fields[k].entry;
        const Value *value = &form->fields[k].value;
        KeyOrigin *key = &keys[section.key_count++];
        *key = (KeyOrigin){form->fields[k].key->name, entry->origin,
                           .value = pool_copy_text(pool, entry->value)};
        for (size_t n = 0; n < value->count && n < COUNT_OF(key->numbers); n++) {
            key->numbers[n] = value->numbers[n];
        }
    }
    return section;
}

// Gives the key that was probably meant, if any.
static const char *refuse_key(Form *form, const Entry *entry) {
    const SectionRules *rules = section_rules(form->block->kind);
    Guess guess = {.typed = entry->key};
    Complaint advice = {0};
    for (size_t k = 0; k < rules->key_count; k++) {
        if (key_applies(&rules->keys[k], form->type)) {
            guess_consider(&guess, rules->keys[k].name);
            complain(&advice, "%s%s", *advice.text ? ", " : "its keys are ", rules->keys[k].name);
        }
    }
    const Phrase key = phrase_excerpt(entry->key), title = block_title(form->block);
    form->sound = false;
    if (key_find(form->block->kind, entry->key, NULL)) {
        mistake(form->mistakes, entry->origin, "'%s' is of no use to %s, whose type is %s; %s",
                key.text, title.text, form->type, advice.text);
        return NULL;
    }
    mistake(form->mistakes, entry->origin, "unknown key '%s' in %s; %s", key.text, title.text,
            guess.best ? phrase_guess(&guess, "").text : advice.text);
    return guess.best;
}

static bool check_against_earlier(Form *form, const Key *key, const Entry *entry) {
    for (const FormField *field = form->fields; field < form->fields + form->field_count; field++) {
        const Entry *other = field->entry;
        Complaint clash = {0};
        if (field->key == key && (!key->numbered || name_equals(other->key, entry->key))) {
            complain(&clash, "'%s' is already set on line %d; %s", other->key, other->origin.line,
                     key->numbered ? "number further poles, from 2" : "keep one of the two");
        } else if (form->type == NULL && key->types) {
            continue;
        } else if (keys_conflict(key, entry->value, field->key, other->value)) {
            complain(&clash, "it cannot stand beside '%s' on line %d; keep one of the two",
                     other->key, other->origin.line);
        }
        if (*clash.text) {
            refuse_entry(form, entry, clash.text);
            return field->key != key;
        }
    }
    return true;
}

// As a list of `count` numbers, whose last one is repeated: the default "0, 0" serves 3-D too.
static uint64_t hash_value(const Key *key, const Value *value, size_t count) {
    uint64_t hash = key->kind >= VALUE_MATERIAL ? hash_text(0, value->text) : 0;
    const bool has_words = key->words && (key->kind != VALUE_NUMBERS || value->count == 0);
    for (size_t k = 0; k < VALUE_MOST_WORDS && has_words; k++) {
        hash = hash_text(hash, key->words[value->words[k]]);
    }
    for (size_t k = 0; k < count && value->count > 0; k++) {
        hash = hash_number(hash, value->numbers[k < value->count ? k : value->count - 1]);
    }
    return hash;
}

static uint64_t hash_unless_default(Form *form, const FormField *field, Calculator *calculator) {
    const Key *key = field->key;
    const uint64_t hash = hash_value(key, &field->value, field->value.count);
    Value fallback;
    const bool is_default =
        key->fallback &&
        value_parse(key, key->fallback, calculator, &form->pool, &fallback, &(Complaint){0}) &&
        fallback.count <= field->value.count &&
        hash_value(key, &fallback, field->value.count) == hash;
    return is_default ? 0 : hash;
}

static void add_field(Form *form, const Key *key, const Entry *entry, Calculator *calculator) {
    FormField *field = &form->fields[form->field_count++];
    *field = (FormField){.key = key, .entry = entry};
    Complaint complaint = {0};
    const char *text = entry ? entry->value : key->fallback;
    if (!value_parse(key, text, calculator, &form->pool, &field->value, &complaint) && entry) {
        field->value = (Value){0};
        refuse_entry(form, entry, complaint.text);
    } else if (entry) {
        field->hash = hash_unless_default(form, field, calculator);
    }
}

// Whether the key, or one that stands instead of it, is given.
static bool is_covered(const Form *form, const Key *key) {
    for (const FormField *field = form->fields; field < form->fields + form->field_count; field++) {
        if (field->entry && (field->key == key || keys_conflict(key, "", field->key, ""))) {
            return true;
        }
    }
    return false;
}

static void refuse_absence(Form *form, const Key *key) {
    const SectionRules *rules = section_rules(form->block->kind);
    Complaint wanted = {0};
    complain(&wanted, "needs '%s'", key->name);
    for (const Key *other = rules->keys; other < rules->keys + rules->key_count; other++) {
        if (key_applies(other, form->type) && keys_conflict(key, "", other, "")) {
            const bool is_half =
                other->needs && other[-1].needs && strcmp(other[-1].needs, other->name) == 0;
            complain(&wanted, " %s '%s'", is_half ? "and" : "or", other->name);
        }
    }
    for (size_t k = 0; key->words && key->words[k]; k++) {
        complain(&wanted, "%s%s", k == 0 ? ", one of " : ", ", key->words[k]);
    }
    const bool misspelt = form->block->added && *form->block->name && !form->type;
    form_refuse(form, key->name, "%s",
                misspelt ? "is not in the file; check its name, or set its type too" : wanted.text);
}

// `excused` lists the keys whose absence a typo explains.
static void complete(Form *form, const char *excused, Calculator *calculator) {
    const SectionRules *rules = section_rules(form->block->kind);
    const bool lacks_type = !form->type && key_find(form->block->kind, "type", NULL);
    const size_t key_count = lacks_type ? 1 : rules->key_count;
    for (const Key *key = rules->keys; key < rules->keys + key_count; key++) {
        if (!key_applies(key, form->type)) {
            continue;
        }
        const bool given = form_has(form, key->name);
        const char *wanted = given ? key->needs : key->required ? key->name : NULL;
        if (wanted && !form->block->damaged && !name_is_listed(wanted, excused)) {
            if (given && !form_has(form, wanted)) {
                form_refuse(form, key->name, "it needs '%s' as well", wanted);
            } else if (!is_covered(form, key)) {
                refuse_absence(form, key);
            }
        }
        if (!given && key->fallback) {
            add_field(form, key, NULL, calculator);
        }
    }
}

Form form_fill(const Block *block, Calculator *calculator, Mistakes *mistakes) {
    Form form = {
        .block = block, .type = block_type(block), .sound = !block->damaged, .mistakes = mistakes};
    const size_t most = block->entries.count + section_rules(block->kind)->key_count;
    form.fields = pool_allocate(&form.pool, most, sizeof *form.fields);
    Complaint excused = {0};
    for (size_t k = 0; form.fields && k < block->entries.count; k++) {
        const Entry *entry = &block->entries.items[k];
        if (entry->state == ENTRY_REMOVED) {
            continue;
        }
        const Key *key = key_find(block->kind, entry->key, form.type);
        if (!key) {
            const char *meant = refuse_key(&form, entry);
            complain(&excused, "%s ", meant ? meant : "");
        } else if (check_against_earlier(&form, key, entry)) {
            add_field(&form, key, entry, calculator);
        }
    }
    if (form.fields) {
        complete(&form, excused.text, calculator);
    }
    form.sound &= mistakes_allocated(mistakes, !form.pool.failed);
    return form;
}

void form_means(Form *form, const char *keys, uint64_t hash) {
    char first[32];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(keys, " "), keys);
    const Key *key = key_find(form->block->kind, first, form->type);
    if (!key || !form->fields) {
        return;
    }
    if (!find_field(form, first)) {
        form->fields[form->field_count++] = (FormField){.key = key};
    }
    for (FormField *field = form->fields; field < form->fields + form->field_count; field++) {
        if (name_is_listed(field->key->name, keys)) {
            field->hash = field->key == key ? hash : 0;
        }
    }
}

// A sum does not depend on the order of the keys. That of a material's poles lays out the state.
static uint64_t hash_section(const Form *form, KeyEffect effect) {
    uint64_t sum = 0, poles = 0;
    for (const FormField *field = form->fields; field < form->fields + form->field_count; field++) {
        poles += field->key->numbered;
        if (field->hash != 0 && field->key->effect <= effect) {
            const uint64_t place = hash_number(0, field->key->numbered ? (double)poles : 0);
            sum += hash_bytes(hash_text(place, field->key->name), &field->hash, sizeof field->hash);
        }
    }
    return sum;
}

void form_add_to_fingerprints(const Form *form, uint64_t fingerprints[AFFECTS_NOTHING]) {
    const SectionRules *rules = section_rules(form->block->kind);
    for (KeyEffect effect = rules->effect; effect < AFFECTS_NOTHING; effect++) {
        const uint64_t hash = hash_section(form, effect);
        if (hash != 0) {
            fingerprints[effect] =
                hash_bytes(hash_text(fingerprints[effect], rules->name), &hash, sizeof hash);
        }
    }
}

void form_free(Form *form) {
    pool_free(&form->pool);
}
