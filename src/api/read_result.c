// A monitor's column or map as an array.
#include <stdio.h>
#include <string.h>

#include "api/array.h"
#include "api/handle.h"

// The names that were passed over, for a message. It is cut short when it is full.
typedef struct {
    char text[400];
} Choices;

static bool is_chosen(const char *wanted, const char *name, Choices *others) {
    const size_t used = strlen(others->text);
    snprintf(others->text + used, sizeof others->text - used, "%s%s", used ? ", " : "", name);
    return strcasecmp(wanted, name) == 0;
}

static Numbers first_column(const Result *result) {
    return (Numbers){result->columns[0].values, result->row_count};
}

static FdtdArray *array_of_column(const Result *result, const Column *column) {
    FdtdArray *array = array_create((Numbers[]){first_column(result)}, 1, false);
    for (size_t k = 0; array && k < array->count; k++) {
        array->values[k] = column->values[k];
    }
    return array;
}

static FdtdArray *array_of_map(const Result *result, const FieldMap *map) {
    Numbers coordinates[ARRAY_MAX_RANK] = {first_column(result)};
    size_t rank = 1;
    for (int axis = AXIS_Z; axis >= AXIS_X; axis--) {
        if (map->positions[axis].count > 0) {
            coordinates[rank++] = map->positions[axis];
        }
    }
    FdtdArray *array = array_create(coordinates, rank, map != result_density(result));
    for (size_t k = 0; array && k < array->count; k++) {
        array->values[k] = creal(map->values[k]);
        if (array->imaginary) {
            array->imaginary[k] = cimag(map->values[k]);
        }
    }
    return array;
}

static Status read_column(const Result *result, const char *name, FdtdArray **array,
                          Report *report) {
    Choices others = {""};
    for (size_t k = 0; k < result->column_count; k++) {
        if (is_chosen(name, result->columns[k].name, &others)) {
            *array = array_of_column(result, &result->columns[k]);
            return *array ? STATUS_OK : report_out_of_memory(report);
        }
    }
    for (size_t k = 0; k < result->map_count; k++) {
        if (is_chosen(name, result->maps[k].name, &others)) {
            *array = array_of_map(result, &result->maps[k]);
            return *array ? STATUS_OK : report_out_of_memory(report);
        }
    }
    return report_error(report, (Origin){0}, "result '%s' has no column '%s'; it has %s",
                        result->stem, name, others.text);
}

// Once for all columns, so that each warning comes once.
static Status collect(Fdtd *fdtd) {
    if (!fdtd->has_results) {
        handle_forget_results(fdtd);
        TRY(results_collect(fdtd->simulation, &fdtd->results, fdtd->report));
        fdtd->has_results = true;
    }
    return STATUS_OK;
}

static Status read_result(Fdtd *fdtd, const char *name, const char *column, FdtdArray **array) {
    TRY(handle_require_run(fdtd));
    TRY(collect(fdtd));
    Choices others = {""};
    for (size_t k = 0; k < fdtd->results.count; k++) {
        if (is_chosen(name, fdtd->results.items[k].stem, &others)) {
            return read_column(&fdtd->results.items[k], column, array, fdtd->report);
        }
    }
    return report_error(fdtd->report, (Origin){0}, "there is no result '%s'; the scenario has %s",
                        name, *others.text ? others.text : "no monitor");
}

int fdtd_read_result(Fdtd *fdtd, const char *result, const char *column, FdtdArray **array) {
    *array = NULL;
    locale_t callers = locale_enter();
    return locale_leave(callers, read_result(fdtd, result, column, array));
}
