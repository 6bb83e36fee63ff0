#include "export/csv.h"

#include <errno.h>
#include <string.h>

#include "export/file.h"

typedef struct {
    const char *name, *suffix;
    const double *values;
} CsvColumn;

// The plain columns, then the error estimates, and `reliable` last. Returns their number.
static size_t arrange(const Result *result, CsvColumn *fields) {
    const Column *reliable = result_column(result, "reliable");
    const Column *end = result->columns + result->column_count;
    size_t count = 0;
    for (const Column *column = result->columns; column < end; column++) {
        if (column != reliable) {
            fields[count++] = (CsvColumn){column->name, "", column->values};
        }
    }
    for (const Column *column = result->columns; column < end; column++) {
        if (column->extrapolated) {
            fields[count++] = (CsvColumn){column->name, "_extrapolated", column->extrapolated};
            fields[count++] = (CsvColumn){column->name, "_error", column->error};
        }
    }
    if (reliable) {
        fields[count++] = (CsvColumn){reliable->name, "", reliable->values};
    }
    return count;
}

int csv_write(FILE *stream, const Result *result, bool with_header) {
    CsvColumn *fields = calloc(3 * result->column_count, sizeof *fields);
    if (!fields) {
        return ENOMEM;
    }
    const size_t count = arrange(result, fields);
    for (size_t k = 0; with_header && k < count; k++) {
        fprintf(stream, "%s%s%c", fields[k].name, fields[k].suffix, k + 1 < count ? ',' : '\n');
    }
    for (size_t row = 0; row < result->row_count && !ferror(stream); row++) {
        for (size_t k = 0; k < count; k++) {
            // Adding zero turns -0 into 0.
            fprintf(stream, "%.12g%c", fields[k].values[row] + 0.0, k + 1 < count ? ',' : '\n');
        }
    }
    free(fields);
    return 0;
}

static int write_table(FILE *stream, const void *result) {
    return csv_write(stream, result, true);
}

Status csv_save(const char *path, const Result *result, Report *report) {
    return file_write(path, write_table, result, report);
}
