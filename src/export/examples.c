#include "export/examples.h"

#include <string.h>

#include "export/file.h"

static const char EMPTY_TEXT[] = "; A scene drawn in fdtd's window.\n"
                                 "\n"
                                 "[params]\n"
                                 "wavelength = 600 nm\n"
                                 "\n"
                                 "[domain]\n"
                                 "size = 12, 8 um\n"
                                 "cell = 25 nm\n";

const BuiltInFile EMPTY_SCENE = {"untitled.ini", sizeof EMPTY_TEXT - 1, EMPTY_TEXT};

size_t example_name_length(const BuiltInFile *file) {
    const char *dot = strrchr(file->name, '.');
    return dot && strcmp(dot, ".ini") == 0 ? (size_t)(dot - file->name) : 0;
}

// It may run over several lines.
ExampleSummary example_summary(const BuiltInFile *example) {
    ExampleSummary summary = {0};
    const char *text = example->bytes + strspn(example->bytes, "; ");
    for (size_t length = 0; *text && length + 1 < sizeof summary.text; text++) {
        if (strncmp(text, "\n; ", 3) == 0) {
            text += 2;
        }
        if (*text == '\n') {
            break;
        }
        summary.text[length++] = *text;
        if (strchr(".?", text[0]) && strchr(" \n", text[1])) {
            break;
        }
    }
    return summary;
}

static int write_bytes(FILE *stream, const void *content) {
    const BuiltInFile *file = content;
    fwrite(file->bytes, 1, file->size, stream);
    return 0;
}

static Status provide(const BuiltInFile *file, Report *report) {
    if (file_exists(file->name)) {
        report_note(report, "the example reads %s, which is here already and is left as it is",
                    file->name);
        return STATUS_OK;
    }
    TRY(file_write(file->name, write_bytes, file, report));
    report_note(report, "wrote %s, which the example reads; keep it beside the scenario",
                file->name);
    return STATUS_OK;
}

Status example_provide_files(const Examples *examples, const BuiltInFile *example, Report *report) {
    for (size_t k = 0; k < examples->count; k++) {
        const BuiltInFile *file = &examples->files[k];
        if (example_name_length(file) == 0 && strstr(example->bytes, file->name)) {
            TRY(provide(file, report));
        }
    }
    return STATUS_OK;
}
