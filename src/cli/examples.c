#include "cli/examples.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "export/file.h"

typedef struct {
    const char *name;
    size_t size;
    const char *bytes; // with a 0 after them
} BuiltInFile;

static const BuiltInFile FILES[] = {
#include "examples.inc"
};

static const char EXTENSION[] = ".ini";

// Of the example's name; 0 if the file is no scenario.
static size_t name_length(const BuiltInFile *file) {
    const char *dot = strrchr(file->name, '.');
    return dot && strcmp(dot, EXTENSION) == 0 ? (size_t)(dot - file->name) : 0;
}

// It may run over several lines of the opening comment.
static void print_first_sentence(const char *text) {
    for (text += strspn(text, "; "); *text; text++) {
        if (strncmp(text, "\n; ", 3) == 0) {
            text += 2;
        }
        if (*text == '\n') {
            break;
        }
        putchar(*text);
        if (strchr(".?", text[0]) && strchr(" \n", text[1])) {
            break;
        }
    }
    putchar('\n');
}

void examples_list(void) {
    for (const BuiltInFile *file = FILES; file < FILES + COUNT_OF(FILES); file++) {
        if (name_length(file) > 0) {
            printf("%-23.*s ", (int)name_length(file), file->name);
            print_first_sentence(file->bytes);
        }
    }
}

static int write_bytes(FILE *stream, const void *content) {
    const BuiltInFile *file = content;
    fwrite(file->bytes, 1, file->size, stream);
    return 0;
}

static Status provide(const BuiltInFile *file, Report *report) {
    if (access(file->name, F_OK) == 0) {
        report_note(report, "the example reads %s, which is here already and is left as it is",
                    file->name);
        return STATUS_OK;
    }
    TRY(file_write(file->name, write_bytes, file, report));
    report_note(report, "wrote %s, which the example reads; keep it beside the scenario",
                file->name);
    return STATUS_OK;
}

static Status print(const BuiltInFile *example, Report *report) {
    if (fputs(example->bytes, stdout) == EOF || fflush(stdout) != 0) {
        return report_unwritable(report, "the example", errno);
    }
    for (const BuiltInFile *file = FILES; file < FILES + COUNT_OF(FILES); file++) {
        if (name_length(file) == 0 && strstr(example->bytes, file->name)) {
            TRY(provide(file, report));
        }
    }
    return STATUS_OK;
}

Status example_print(const char *name, Report *report) {
    const Path with_extension = path_format("%s%s", name, EXTENSION);
    for (const BuiltInFile *file = FILES; file < FILES + COUNT_OF(FILES); file++) {
        if (name_length(file) > 0 && (strcasecmp(file->name, with_extension.text) == 0 ||
                                      strcasecmp(file->name, name) == 0)) {
            return print(file, report);
        }
    }
    return report_error(report, (Origin){0}, "there is no example '%s'; fdtd --examples lists them",
                        name);
}
