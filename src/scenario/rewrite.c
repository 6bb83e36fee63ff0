// Writes overrides into a scenario's text, and leaves the rest of it as it was.
#include <stdio.h>
#include <string.h>

#include "scenario/overrides.h"
#include "scenario/scenario.h"

typedef struct {
    FILE *stream;
    const char *text;
    const char *newline; // the kind that the text uses
    size_t copied;       // how much of the text is dealt with
    bool mid_line;
} Rewriter;

static void copy_up_to(Rewriter *writer, size_t offset) {
    if (offset > writer->copied) {
        fwrite(writer->text + writer->copied, 1, offset - writer->copied, writer->stream);
        writer->mid_line = !strchr("\r\n", writer->text[offset - 1]);
        writer->copied = offset;
    }
}

static void end_line(Rewriter *writer) {
    fputs(writer->mid_line ? writer->newline : "", writer->stream);
    writer->mid_line = false;
}

static void write_value(Rewriter *writer, const char *value) {
    const bool plain = !strpbrk(value, ";#") && !strchr("\"'", *value);
    const char *quote = plain ? "" : strchr(value, '"') ? "'" : "\"";
    fprintf(writer->stream, "%s%s%s", quote, value, quote);
    writer->mid_line = true;
}

static void write_entry(Rewriter *writer, const Block *block, const Entry *entry) {
    if (entry->state == ENTRY_CHANGED) {
        copy_up_to(writer, entry->value_span.from);
        write_value(writer, entry->value);
        writer->copied = entry->value_span.to;
    } else if (entry->state == ENTRY_REMOVED && entry->lines.to > 0) {
        copy_up_to(writer, entry->lines.from);
        writer->copied = entry->lines.to;
    } else if (entry->state == ENTRY_ADDED) {
        copy_up_to(writer, block->end);
        end_line(writer);
        fprintf(writer->stream, "%s = ", entry->key);
        write_value(writer, entry->value);
        end_line(writer);
    }
}

static void write_document(Rewriter *writer, const Document *document) {
    const size_t length = strlen(writer->text);
    for (size_t k = 0; k < document->blocks.count; k++) {
        const Block *block = &document->blocks.items[k];
        if (block->added) {
            copy_up_to(writer, length);
            end_line(writer);
            fprintf(writer->stream, "%s[%s%s%s]%s", writer->newline,
                    section_rules(block->kind)->name, *block->name ? " " : "", block->name,
                    writer->newline);
        }
        for (size_t entry = 0; entry < block->entries.count; entry++) {
            write_entry(writer, block, &block->entries.items[entry]);
        }
    }
    copy_up_to(writer, length);
}

// NULL if memory ran out.
static char *rewritten(const Document *document, const char *text) {
    char *result = NULL;
    size_t length = 0;
    Rewriter writer = {.stream = open_memstream(&result, &length),
                       .text = text,
                       .newline = strstr(text, "\r\n") ? "\r\n" : "\n"};
    if (!writer.stream) {
        return NULL;
    }
    write_document(&writer, document);
    if (fclose(writer.stream) != 0) {
        free(result);
        return NULL;
    }
    return result;
}

Status scenario_rewrite(const char *path, const char *text, Overrides overrides, char **result,
                        Report *report) {
    Document document = {0};
    Mistakes mistakes = {0};
    if (document_read(&document, path, text, &mistakes)) {
        overrides_apply(&document, overrides, &document.pool, &mistakes);
    }
    Status status = mistakes_report(&mistakes, report);
    *result = status == STATUS_OK ? rewritten(&document, text) : NULL;
    if (status == STATUS_OK && !*result) {
        status = report_out_of_memory(report);
    }
    document_free(&document);
    return status;
}
