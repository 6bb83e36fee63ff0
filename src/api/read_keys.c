// What a loaded scenario says: its keys, in a form that needs no parser, and their fingerprint.
#include <stdio.h>
#include <string.h>

#include "api/handle.h"
#include "scenario/document.h"
#include "scenario/fingerprint.h"
#include "scenario/overrides.h"

// `wavelength` keeps its name, and so does a key with a number, such as `lorentz2`.
static void write_name(FILE *stream, const Key *key, const char *typed) {
    if (strncasecmp(typed, "wavelength", strlen("wavelength")) == 0) {
        fputs(strcmp(key->name, "frequency") == 0 ? "wavelength" : "wavelengths", stream);
    } else {
        fprintf(stream, "%s%s", key->name, key->numbered ? typed + strlen(key->name) : "");
    }
}

static void write_entry(FILE *stream, const Block *block, const Entry *entry) {
    const Key *key = key_find(block->kind, entry->key, block_type(block));
    const int word = key ? key_word(key, entry->value) : NO_WORD;
    if (key) {
        write_name(stream, key, entry->key);
    } else {
        fputs(entry->key, stream);
    }
    const bool is_word = word != NO_WORD && key->kind == VALUE_WORDS;
    fprintf(stream, "=%s\n", is_word ? key->words[word] : entry->value);
}

static void write_block(FILE *stream, const Block *block) {
    fprintf(stream, "[%s%s%s]\n", section_rules(block->kind)->name, *block->name ? " " : "",
            block->name);
    for (size_t k = 0; k < block->entries.count; k++) {
        if (block->entries.items[k].state != ENTRY_REMOVED) {
            write_entry(stream, block, &block->entries.items[k]);
        }
    }
}

static bool write_document(const Document *document, char **keys) {
    size_t length = 0;
    FILE *stream = open_memstream(keys, &length);
    for (size_t k = 0; stream && k < document->blocks.count; k++) {
        write_block(stream, &document->blocks.items[k]);
    }
    return stream && fclose(stream) == 0 && *keys;
}

static Status read_keys(const Scenario *scenario, char **keys, Report *report) {
    Document document = {0};
    Mistakes mistakes = {0};
    if (document_read(&document, scenario->path, scenario->text, &mistakes)) {
        const Overrides overrides = {scenario->overrides, scenario->override_count};
        overrides_apply(&document, overrides, &document.pool, &mistakes);
        mistakes_allocated(&mistakes, !document.pool.failed && write_document(&document, keys));
    }
    document_free(&document);
    return mistakes_report(&mistakes, report);
}

int fdtd_read_keys(Fdtd *fdtd, char **keys) {
    *keys = NULL;
    if (!fdtd->scenario) {
        return report_error(fdtd->report, (Origin){0},
                            "there is no scenario; call fdtd_load_file or fdtd_load_text first");
    }
    locale_t callers = locale_enter();
    const Status status = locale_leave(callers, read_keys(fdtd->scenario, keys, fdtd->report));
    if (status != STATUS_OK) {
        fdtd_keys_free(*keys);
        *keys = NULL;
    }
    return status;
}

void fdtd_keys_free(char *keys) {
    free(keys);
}

uint64_t fdtd_fingerprint(const Fdtd *fdtd) {
    return fdtd->scenario ? scenario_sweep_fingerprint(fdtd->scenario) : 0;
}
