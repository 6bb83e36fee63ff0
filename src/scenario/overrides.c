#include "scenario/overrides.h"

#include <string.h>
#include <unistr.h>

#include "scenario/text.h"

typedef struct {
    SectionKind kind;
    const char *name, *key, *value;
    Origin origin;
} Override;

static const char *unquoted(char *value) {
    const size_t length = strlen(value);
    if (length >= 2 && (*value == '"' || *value == '\'') && value[length - 1] == *value) {
        value[length - 1] = '\0';
        return text_trim(value + 1);
    }
    return value;
}

static bool parse_override(char *text, Override *override, Mistakes *mistakes) {
    if (u8_check((const uint8_t *)text, strlen(text)) || strpbrk(text, "\r\n")) {
        mistake(mistakes, override->origin, "it must be one line of UTF-8 text");
        return false;
    }
    text_blank_odd_spaces(text);
    char *address = strsep(&text, "=");
    const char *section = text_trim(strsep(&address, "."));
    if (!text || !address) {
        mistake(mistakes, override->origin,
                "write SECTION.KEY=VALUE or SECTION.NAME.KEY=VALUE, as in run.steps=100");
        return false;
    }
    if (!document_kind(section, override->origin, &override->kind, mistakes)) {
        return false;
    }
    const bool named = section_rules(override->kind)->most > 1;
    override->name = named ? text_trim(strsep(&address, ".")) : "";
    if (!address || strchr(address, '.')) {
        mistake(mistakes, override->origin, "write %s.%sKEY=VALUE", section, named ? "NAME." : "");
        return false;
    }
    override->key = text_trim(address);
    override->value = unquoted(text_trim(text));
    return true;
}

static void remove_alternatives(Block *block, const Override *override) {
    const char *type = block_type(block);
    const Key *key = key_find(block->kind, override->key, type);
    for (size_t k = 0; key && k < block->entries.count; k++) {
        Entry *entry = &block->entries.items[k];
        const Key *other = key_find(block->kind, entry->key, type);
        if (other && keys_conflict(key, override->value, other, entry->value)) {
            entry->state = ENTRY_REMOVED;
        }
    }
}

// A new parameter could change nothing, so it is a typo.
static void refuse_parameter(const Block *block, const Override *override, Mistakes *mistakes) {
    Guess guess = {.typed = override->key};
    for (size_t k = 0; k < block->entries.count; k++) {
        guess_consider(&guess, block->entries.items[k].key);
    }
    mistake(mistakes, override->origin, "the scenario has no parameter '%s'; %s",
            phrase_excerpt(override->key).text, phrase_guess(&guess, "add it to [params]").text);
}

static void set_key(Block *block, const Override *override, Mistakes *mistakes) {
    if (*override->value) {
        remove_alternatives(block, override);
    }
    Entry *entry = block_find(block, override->key);
    if (entry) {
        entry->value = override->value;
        entry->origin = override->origin;
        entry->state = !*override->value             ? ENTRY_REMOVED
                       : entry->state == ENTRY_ADDED ? ENTRY_ADDED
                                                     : ENTRY_CHANGED;
    } else if (block->kind == SECTION_PARAMS) {
        refuse_parameter(block, override, mistakes);
    } else if (*override->value || !key_find(block->kind, override->key, NULL)) {
        const Entry added = {.key = override->key,
                             .value = override->value,
                             .origin = override->origin,
                             .state = ENTRY_ADDED};
        mistakes_allocated(mistakes, LIST_PUSH(&block->entries, added));
    }
}

static void apply(Document *document, const Override *override, Mistakes *mistakes) {
    Block *block = document_find(document, override->kind, override->name);
    if (!block) {
        block = document_add(document, override->kind, override->name, override->origin, mistakes);
        if (!block) {
            return;
        }
        block->added = true;
    }
    set_key(block, override, mistakes);
}

void overrides_apply(Document *document, Overrides overrides, Pool *lasting, Mistakes *mistakes) {
    for (size_t k = 0; k < overrides.count && !mistakes_overflow(mistakes); k++) {
        Complaint label = {0};
        complain(&label, "--set %s", phrase_excerpt(overrides.items[k]).text);
        Override override = {.origin.file = pool_copy_text(lasting, label.text)};
        char *text = pool_copy_text(&document->pool, overrides.items[k]);
        if (!text || !override.origin.file) {
            mistakes->out_of_memory = true;
        } else if (parse_override(text, &override, mistakes)) {
            apply(document, &override, mistakes);
        }
    }
}
