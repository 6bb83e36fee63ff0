#include "scenario/sections.h"

#include <stdio.h>
#include <string.h>

#include "scenario/document.h"
#include "scenario/text.h"

// Call document_free whatever the outcome.
static bool read_text(Document *document, const char *text) {
    Mistakes mistakes = {0};
    Report ignored = {0};
    document_read(document, "", text, &mistakes);
    const Status status = mistakes_report(&mistakes, &ignored);
    report_free(&ignored);
    return status == STATUS_OK;
}

static char *spliced(const char *text, TextSpan span, const char *insert) {
    char *result = NULL;
    const int length = asprintf(&result, "%.*s%s%s", (int)span.from, text, insert, text + span.to);
    return length < 0 ? NULL : result;
}

bool text_has_section(const char *text, SectionName section) {
    Document document = {0};
    const bool has =
        read_text(&document, text) && document_find(&document, section.kind, section.name);
    document_free(&document);
    return has;
}

// After the last section of the latest kind up to `kind`, and the comments that hang on to it.
static size_t place_for(const Document *document, const char *text, SectionKind kind) {
    const Block *before = NULL;
    for (size_t k = 0; k < document->blocks.count; k++) {
        const Block *block = &document->blocks.items[k];
        before = block->kind <= kind && (!before || block->kind >= before->kind) ? block : before;
    }
    const char *line = text + (before ? before->end : strlen(text));
    while (*line && strchr(";#", line[strspn(line, " \t")])) {
        line = text_next_line(line);
    }
    return (size_t)(line - text);
}

char *text_with_section(const char *text, SectionName section) {
    Document document = {0};
    char *title = NULL, *result = NULL;
    if (read_text(&document, text)) {
        const size_t place = place_for(&document, text, section.kind);
        const char *newline = strstr(text, "\r\n") ? "\r\n" : "\n";
        const bool mid_line = place > 0 && !strchr("\r\n", text[place - 1]);
        if (asprintf(&title, "%s%s[%s %s]%s", mid_line ? newline : "", newline,
                     section_rules(section.kind)->name, section.name, newline) >= 0) {
            result = spliced(text, (TextSpan){place, place}, title);
            free(title);
        }
    }
    document_free(&document);
    return result;
}

// With the blank line before it, if there is one.
static TextSpan span_of(const Block *block, const char *text) {
    const char *previous = text, *title = text;
    for (int64_t line = 1; line < block->origin.line; line++) {
        previous = title;
        title = text_next_line(title);
    }
    const bool blank = strspn(previous, " \t\r\n") >= (size_t)(title - previous);
    return (TextSpan){(size_t)((blank ? previous : title) - text), block->end};
}

char *text_without_section(const char *text, SectionName section) {
    Document document = {0};
    char *result = NULL;
    if (read_text(&document, text)) {
        const Block *block = document_find(&document, section.kind, section.name);
        result = spliced(text, block ? span_of(block, text) : (TextSpan){0}, "");
    }
    document_free(&document);
    return result;
}
