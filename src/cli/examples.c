#include "cli/examples.h"

#include <errno.h>
#include <string.h>

#include "export/file.h"

static const BuiltInFile FILES[] = {
#include "examples.inc"
};

const Examples BUILT_IN_EXAMPLES = {FILES, COUNT_OF(FILES)};

void examples_list(void) {
    for (const BuiltInFile *file = FILES; file < FILES + COUNT_OF(FILES); file++) {
        if (example_name_length(file) > 0) {
            printf("%-23.*s %s\n", (int)example_name_length(file), file->name,
                   example_summary(file).text);
        }
    }
}

static Status print(const BuiltInFile *example, Report *report) {
    if (fputs(example->bytes, stdout) == EOF || fflush(stdout) != 0) {
        return report_unwritable(report, "the example", errno);
    }
    return example_provide_files(&BUILT_IN_EXAMPLES, example, report);
}

Status example_print(const char *name, Report *report) {
    const Path with_extension = path_format("%s.ini", name);
    for (const BuiltInFile *file = FILES; file < FILES + COUNT_OF(FILES); file++) {
        if (example_name_length(file) > 0 && (strcasecmp(file->name, with_extension.text) == 0 ||
                                              strcasecmp(file->name, name) == 0)) {
            return print(file, report);
        }
    }
    return report_error(report, (Origin){0}, "there is no example '%s'; fdtd --examples lists them",
                        name);
}
