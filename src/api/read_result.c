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

// The first dimension runs over the result's rows. Accepts NULL, and gives it if memory ran out.
static FdtdArray *with_names(FdtdArray *array, const Result *result, const char *unit) {
    if (!array) {
        return NULL;
    }
    array_name_axes(array, array->rank - 1);
    array->dimensions[0] = pool_copy_text(&array->pool, result->columns[0].name);
    array->unit = pool_copy_text(&array->pool, unit);
    if (array->pool.failed) {
        fdtd_array_free(array);
        return NULL;
    }
    return array;
}

static FdtdArray *array_of_column(const Result *result, const Column *column) {
    FdtdArray *array = array_create((Numbers[]){first_column(result)}, 1, false);
    for (size_t k = 0; array && k < array->count; k++) {
        array->values[k] = column->values[k];
    }
    return with_names(array, result, column->unit);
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
    return with_names(array, result, map->unit);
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
Status handle_collect_results(Fdtd *fdtd) {
    TRY(handle_require_run(fdtd));
    if (!fdtd->has_results) {
        handle_forget_results(fdtd);
        Report messages = {0};
        const Status status = results_collect(fdtd->simulation, &fdtd->results, &messages);
        TRY(handle_keep_messages(fdtd, &messages, &fdtd->result_messages, status));
        fdtd->has_results = true;
    }
    return STATUS_OK;
}

Status handle_find_result(Fdtd *fdtd, const char *name, const Result **result) {
    TRY(handle_collect_results(fdtd));
    Choices others = {""};
    for (size_t k = 0; k < fdtd->results.count; k++) {
        if (is_chosen(name, fdtd->results.items[k].stem, &others)) {
            *result = &fdtd->results.items[k];
            return STATUS_OK;
        }
    }
    report_error(fdtd->report, (Origin){0}, "there is no result '%s'; the scenario has %s", name,
                 *others.text ? others.text : "no monitor");
    return STATUS_BAD_INPUT;
}

static Status read_result(Fdtd *fdtd, const char *name, const char *column, FdtdArray **array) {
    const Result *result = NULL;
    TRY(handle_find_result(fdtd, name, &result));
    return read_column(result, column, array, fdtd->report);
}

int fdtd_read_result(Fdtd *fdtd, const char *result, const char *column, FdtdArray **array) {
    *array = NULL;
    locale_t callers = locale_enter();
    return locale_leave(callers, read_result(fdtd, result, column, array));
}

int fdtd_result_name(Fdtd *fdtd, size_t index, const char **name) {
    locale_t callers = locale_enter();
    const Status status = handle_collect_results(fdtd);
    const bool exists = status == STATUS_OK && index < fdtd->results.count;
    *name = exists ? fdtd->results.items[index].stem : NULL;
    return locale_leave(callers, status);
}

static const char *column_name(const Result *result, size_t index) {
    if (index < result->column_count) {
        return result->columns[index].name;
    }
    index -= result->column_count;
    return index < result->map_count ? result->maps[index].name : NULL;
}

int fdtd_column_name(Fdtd *fdtd, const char *result, size_t index, const char **name) {
    locale_t callers = locale_enter();
    const Result *found = NULL;
    const Status status = handle_find_result(fdtd, result, &found);
    *name = status == STATUS_OK ? column_name(found, index) : NULL;
    return locale_leave(callers, status);
}
