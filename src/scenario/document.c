#include "scenario/document.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "scenario/ini_line.h"
#include "scenario/limits.h"
#include "scenario/text.h"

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
    Guess guess = {.typed = word};
    for (*kind = 0; *kind < SECTION_KIND_COUNT; ++*kind) {
        if (name_equals(word, section_rules(*kind)->name)) {
            return true;
        }
        guess_consider(&guess, section_rules(*kind)->name);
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

typedef struct {
    Document *document;
    Mistakes *mistakes;
    IniParser parser;
    char *text;  // a copy, which is cut into lines
    size_t next; // the offset of the next line
    Origin origin;
    Block *block;  // NULL before the first section, and in one that was refused
    bool skipping; // the keys up to the next section
    bool gave_up;
} Scanner;

// The next line, stripped.
static char *take_line(Scanner *scanner) {
    char *line = scanner->text + scanner->next;
    scanner->next = (size_t)(text_next_line(line) - scanner->text);
    scanner->origin.line++;
    line[strcspn(line, "\r\n")] = '\0';
    return ini_strip(line);
}

static void open_section(Scanner *scanner, char *title) {
    const char *word = strsep(&title, " \t");
    SectionKind kind;
    scanner->block = document_kind(word, scanner->origin, &kind, scanner->mistakes)
                         ? document_add(scanner->document, kind, title ? text_trim(title) : "",
                                        scanner->origin, scanner->mistakes)
                         : NULL;
    scanner->skipping = !scanner->block;
    if (scanner->block) {
        scanner->block->end = scanner->next;
    }
}

// Whether the next line with any content holds neither a section nor a key.
static bool list_goes_on(const Scanner *scanner) {
    for (const char *line = scanner->text + scanner->next; *line; line = text_next_line(line)) {
        line += strspn(line, " \t");
        if (!strchr(";#\r\n", *line)) {
            const char stop = line[strcspn(line, "[=;#\r\n")];
            return stop != '[' && stop != '=';
        }
    }
    return false;
}

// A list that ends in a comma goes on in the next line.
static void continue_list(Scanner *scanner, Entry *entry) {
    char *joined = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&joined, &length);
    if (!mistakes_allocated(scanner->mistakes, stream)) {
        return;
    }
    fputs(entry->value, stream);
    while (scanner->text[entry->value_span.to - 1] == ',' && list_goes_on(scanner)) {
        const char *line = take_line(scanner);
        while (!*line) {
            line = take_line(scanner);
        }
        fprintf(stream, " %s", line);
        entry->value_span.to = (size_t)(line - scanner->text) + strlen(line);
    }
    if (mistakes_allocated(scanner->mistakes, fclose(stream) == 0) &&
        pool_adopt(&scanner->document->pool, joined)) {
        entry->value = joined;
    }
}

static void add_entry(Scanner *scanner, IniLine parsed, const char *line, size_t line_start) {
    const char *value = strchr(line, '=') + 1;
    value += strspn(value, " \t");
    const size_t value_start = (size_t)(value - scanner->text);
    Entry entry = {.key = parsed.name,
                   .value = parsed.value,
                   .origin = scanner->origin,
                   .value_span = {value_start, value_start + strlen(value)}};
    if (scanner->text[entry.value_span.to - 1] == ',') {
        continue_list(scanner, &entry);
    }
    entry.lines = (Span){line_start, scanner->next};

    Block *block = scanner->block;
    const size_t most = block->kind == SECTION_PARAMS ? LIMIT_PARAMETERS : LIMIT_SECTION_KEYS;
    if (block->entries.count == most) {
        mistake(scanner->mistakes, entry.origin, "%s has more keys than the limit of %zu",
                block_title(block).text, most);
        scanner->gave_up = true;
    }
    mistakes_allocated(scanner->mistakes, LIST_PUSH(&block->entries, entry));
    block->end = scanner->next;
}

static void refuse_line(Scanner *scanner, const char *line) {
    const bool is_header = *line == '[';
    mistake(scanner->mistakes, scanner->origin, "cannot read '%s'; %s", phrase_excerpt(line).text,
            is_header ? "a section stands alone on its line, between [ and ]"
                      : "write 'key = value', or start a comment with ';'");
    if (is_header) {
        scanner->block = NULL;
        scanner->skipping = true;
    } else if (scanner->block) {
        scanner->block->damaged = true;
    }
}

static void scan_line(Scanner *scanner) {
    const size_t line_start = scanner->next;
    const char *line = take_line(scanner);
    if (!*line || (scanner->skipping && *line != '[')) {
        return;
    }
    const IniLine parsed = ini_parse(&scanner->parser, line, &scanner->document->pool);
    if (!mistakes_allocated(scanner->mistakes, !scanner->document->pool.failed)) {
        return;
    }
    if (parsed.kind == INI_SECTION) {
        open_section(scanner, parsed.name);
    } else if (parsed.kind == INI_UNREADABLE || *line == '[') {
        refuse_line(scanner, line);
    } else if (scanner->block) {
        add_entry(scanner, parsed, line, line_start);
    } else {
        mistake(scanner->mistakes, scanner->origin,
                "'%s' stands before any section; put one, such as [domain], above it",
                phrase_excerpt(parsed.name).text);
    }
}

// Counting is far quicker than reading.
static bool check_size(const char *text, Origin origin, Mistakes *mistakes) {
    size_t sections = 0;
    for (const char *line = text; *line; line = text_next_line(line)) {
        sections += line[strspn(line, " \t")] == '[';
        if (++origin.line > LIMIT_LINES || sections > LIMIT_SECTIONS) {
            return mistake(mistakes, origin,
                           "the file passes the limit of %d sections or %d lines; use 'repeat' "
                           "or an image for large patterns",
                           LIMIT_SECTIONS, LIMIT_LINES);
        }
    }
    return true;
}

bool document_read(Document *document, const char *path, const char *text, Mistakes *mistakes) {
    Scanner scanner = {.document = document, .mistakes = mistakes, .origin = {.file = path}};
    if (!check_size(text, scanner.origin, mistakes)) {
        return false;
    }
    scanner.text = pool_copy_text(&document->pool, text);
    if (!mistakes_allocated(mistakes, scanner.text)) {
        return false;
    }
    text_blank_odd_spaces(scanner.text);
    if (!ini_parser_open(&scanner.parser)) {
        mistake(mistakes, scanner.origin, "reading needs a file in memory under /proc: %s",
                strerror(errno));
        scanner.gave_up = true;
    }
    while (scanner.text[scanner.next] && !scanner.gave_up) {
        scan_line(&scanner);
        scanner.gave_up |= mistakes_overflow(mistakes);
    }
    ini_parser_close(&scanner.parser);
    return !scanner.gave_up;
}
