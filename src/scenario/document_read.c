// Cuts a scenario's text into lines, and sorts them into a document.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "scenario/document.h"
#include "scenario/ini_line.h"
#include "scenario/limits.h"
#include "scenario/text.h"

// Where a line stands in the text, with any lines that continue it.
typedef struct {
    Origin origin;
    TextSpan lines, value;
} LinePlace;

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
} LineReader;

// The next line with any content, stripped, or "" at the end of the text.
static const char *take_line(LineReader *scanner, LinePlace *place) {
    char *line = scanner->text + scanner->next;
    const char *content = line;
    while (*line) {
        place->lines.from = scanner->next;
        scanner->next = (size_t)(text_next_line(line) - scanner->text);
        scanner->origin.line++;
        line[strcspn(line, "\r\n")] = '\0';
        content = ini_strip(line);
        if (*content) {
            break;
        }
        line = scanner->text + scanner->next;
    }
    const char *equals = strchr(content, '=');
    const char *value = equals ? equals + 1 + strspn(equals + 1, " \t") : content;
    place->origin = scanner->origin;
    place->lines.to = scanner->next;
    place->value.from = (size_t)(value - scanner->text);
    place->value.to = place->value.from + strlen(value);
    return content;
}

// After a final comma, a list goes on in a line that holds neither a section nor a key.
static bool list_goes_on(const LineReader *scanner, const LinePlace *place) {
    if (scanner->text[place->value.to - 1] != ',') {
        return false;
    }
    for (const char *line = scanner->text + scanner->next; *line; line = text_next_line(line)) {
        line += strspn(line, " \t");
        if (!strchr(";#\r\n", *line)) {
            const char stop = line[strcspn(line, "[=;#\r\n")];
            return stop != '[' && stop != '=';
        }
    }
    return false;
}

static const char *take_joined_lines(LineReader *scanner, LinePlace *place) {
    const char *first = take_line(scanner, place);
    if (!*first || !list_goes_on(scanner, place)) {
        return first;
    }
    char *joined = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&joined, &length);
    if (!mistakes_allocated(scanner->mistakes, stream)) {
        return "";
    }
    fputs(first, stream);
    while (list_goes_on(scanner, place)) {
        LinePlace further;
        fprintf(stream, " %s", take_line(scanner, &further));
        place->value.to = further.value.to;
        place->lines.to = further.lines.to;
    }
    const bool complete = fclose(stream) == 0;
    const bool kept = pool_adopt(&scanner->document->pool, joined) && complete;
    return mistakes_allocated(scanner->mistakes, kept) ? joined : "";
}

static void open_section(LineReader *scanner, char *title, const LinePlace *place) {
    const char *word = strsep(&title, " \t");
    SectionKind kind;
    scanner->block = document_kind(word, place->origin, &kind, scanner->mistakes)
                         ? document_add(scanner->document, kind, title ? text_trim(title) : "",
                                        place->origin, scanner->mistakes)
                         : NULL;
    scanner->skipping = !scanner->block;
    if (scanner->block) {
        scanner->block->end = place->lines.to;
        const size_t most = section_rules(kind)->most;
        scanner->gave_up = most > 1 && scanner->document->counts[kind] > most;
    }
}

static void add_entry(LineReader *scanner, const IniLine *line, const LinePlace *place) {
    const Entry entry = {line->name,       line->value,  place->origin,
                         ENTRY_AS_WRITTEN, place->lines, place->value};
    Block *block = scanner->block;
    const size_t most = block->kind == SECTION_PARAMS ? LIMIT_PARAMETERS : LIMIT_SECTION_KEYS;
    if (block->entries.count == most) {
        mistake(scanner->mistakes, entry.origin, "%s has more keys than the limit of %zu",
                block_title(block).text, most);
        scanner->gave_up = true;
    }
    mistakes_allocated(scanner->mistakes, LIST_PUSH(&block->entries, entry));
    block->end = place->lines.to;
}

static void refuse_line(LineReader *scanner, const char *line, Origin origin) {
    const bool is_header = *line == '[';
    mistake(scanner->mistakes, origin, "cannot read '%s'; %s", phrase_excerpt(line).text,
            is_header ? "a section stands alone on its line, between [ and ]"
                      : "write 'key = value', or start a comment with ';'");
    if (is_header) {
        scanner->block = NULL;
        scanner->skipping = true;
    } else if (scanner->block) {
        scanner->block->damaged = true;
    }
}

static void sort_line(LineReader *scanner, const IniLine *line, const LinePlace *place) {
    if (line->kind == INI_SECTION) {
        open_section(scanner, line->name, place);
    } else if (line->kind == INI_UNREADABLE) {
        refuse_line(scanner, line->text, place->origin);
    } else if (scanner->block) {
        add_entry(scanner, line, place);
    } else if (!scanner->skipping) {
        mistake(scanner->mistakes, place->origin,
                "'%s' stands before any section; put one, such as [domain], above it",
                phrase_excerpt(line->name).text);
    }
    scanner->gave_up |= mistakes_overflow(scanner->mistakes);
}

static void scan_batch(LineReader *scanner) {
    IniLine lines[INI_BATCH];
    LinePlace places[INI_BATCH];
    size_t count = 0;
    while (count < INI_BATCH && *(lines[count].text = take_joined_lines(scanner, &places[count]))) {
        count++;
    }
    Pool *pool = &scanner->document->pool;
    if (!ini_parse(&scanner->parser, lines, count, pool)) {
        mistake(scanner->mistakes, (Origin){.file = scanner->origin.file},
                "reading needs a small file in memory, which cannot be written; raise the limit on "
                "the size of files (ulimit -f), or free some memory");
        scanner->gave_up = true;
        return;
    }
    scanner->gave_up = !mistakes_allocated(scanner->mistakes, !pool->failed);
    for (size_t k = 0; k < count && !scanner->gave_up; k++) {
        sort_line(scanner, &lines[k], &places[k]);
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
    LineReader scanner = {.document = document, .mistakes = mistakes, .origin = {.file = path}};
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
        scan_batch(&scanner);
    }
    ini_parser_close(&scanner.parser);
    return !scanner.gave_up;
}
