#include "scenario/document.h"

#include <stdio.h>

#include "scenario/limits.h"

Phrase block_title(const Block *block) {
    Phrase title;
    snprintf(title.text, sizeof title.text, "[%s%s%.100s]", section_rules(block->kind)->name,
             *block->name ? " " : "", phrase_excerpt(block->name).text);
    return title;
}

Entry *block_find(const Block *block, const char *key) {
    const bool has_synonyms = block->kind != SECTION_PARAMS;
    key = has_synonyms ? usual_key(key) : key;
    for (size_t k = 0; k < block->entries.count; k++) {
        Entry *entry = &block->entries.items[k];
        if (entry->state != ENTRY_REMOVED &&
            name_equals(has_synonyms ? usual_key(entry->key) : entry->key, key)) {
            return entry;
        }
    }
    return NULL;
}

const char *block_type(const Block *block) {
    const Key *key = key_find(block->kind, "type", NULL);
    const Entry *entry = key ? block_find(block, "type") : NULL;
    const int word = entry ? key_word(key, entry->value) : NO_WORD;
    return word == NO_WORD ? NULL : key->words[word];
}

Block *document_find(const Document *document, SectionKind kind, const char *name) {
    size_t number = 0;
    const bool found = name_index_find(&document->by_name[kind], name, &number);
    return found ? &document->blocks.items[number] : NULL;
}

static bool check_name(const Block *block, Mistakes *mistakes) {
    const SectionRules *rules = section_rules(block->kind);
    if (rules->most == 1) {
        return !*block->name || mistake(mistakes, block->origin, "%s takes no name; write [%s]",
                                        block_title(block).text, rules->name);
    }
    if (!*block->name) {
        return mistake(mistakes, block->origin, "[%s] needs a name, as in [%s first]", rules->name,
                       rules->name);
    }
    return name_is_valid(block->name) ||
           mistake(mistakes, block->origin,
                   "the name in %s must be one word of at most %d letters, digits, '_' and '-', "
                   "and not start with '-'",
                   block_title(block).text, LIMIT_NAME_BYTES);
}

Block *document_add(Document *document, SectionKind kind, const char *name, Origin origin,
                    Mistakes *mistakes) {
    const SectionRules *rules = section_rules(kind);
    Block block = {.kind = kind, .name = name, .origin = origin};
    if (!check_name(&block, mistakes) && rules->most == 1) {
        block.name = "";
    }
    const Block *earlier = document_find(document, kind, block.name);
    if (earlier) {
        mistake(mistakes, origin, "%s is already on line %d; %s", block_title(&block).text,
                earlier->origin.line,
                rules->most == 1 ? "merge the two" : "give each its own name, whatever the case");
    }
    if (++document->counts[kind] == rules->most + 1 && !earlier) {
        mistake(mistakes, origin, "there are more [%s] sections than the limit of %zu", rules->name,
                rules->most);
    }
    const size_t number = document->blocks.count;
    const bool stored = name_index_add(&document->by_name[kind], block.name, number) &&
                        LIST_PUSH(&document->blocks, block);
    return mistakes_allocated(mistakes, stored) ? &document->blocks.items[number] : NULL;
}

bool document_kind(const char *word, Origin origin, SectionKind *kind, Mistakes *mistakes) {
    for (*kind = 0; *kind < SECTION_KIND_COUNT; ++*kind) {
        if (name_equals(word, section_rules(*kind)->name)) {
            return true;
        }
    }
    Guess guess = {.typed = word};
    for (SectionKind other = 0; other < SECTION_KIND_COUNT; other++) {
        guess_consider(&guess, section_rules(other)->name);
    }
    if (name_equals(word, "sweep")) {
        return mistake(mistakes, origin,
                       "[sweep] is not supported; run once for each value, with "
                       "--set params.NAME=VALUE");
    }
    return mistake(mistakes, origin, "unknown section '%s'; %s", phrase_excerpt(word).text,
                   phrase_guess(&guess, "use params, domain, run, material, shape, source, "
                                        "monitor, view or output")
                       .text);
}

void document_free(Document *document) {
    for (size_t k = 0; k < document->blocks.count; k++) {
        LIST_FREE(&document->blocks.items[k].entries);
    }
    LIST_FREE(&document->blocks);
    for (SectionKind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        name_index_free(&document->by_name[kind]);
    }
    pool_free(&document->pool);
}
