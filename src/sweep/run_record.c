#include "sweep/run_record.h"

#include <stddef.h>
#include <string.h>

#include "export/hdf5_file.h"

#define MEMBERS(...)                                                                               \
    (const StructMember[]) {                                                                       \
        __VA_ARGS__, {                                                                             \
            0                                                                                      \
        }                                                                                          \
    }
#define MEMBER(name, kind, Type, member)                                                           \
    { name, ELEMENT_##kind, offsetof(Type, member), NULL }
#define ENUM(name, Type, member, ...)                                                              \
    {                                                                                              \
        name, ELEMENT_INT32, offsetof(Type, member), (const char *const[]) {                       \
            __VA_ARGS__, NULL                                                                      \
        }                                                                                          \
    }

// clang-format off
static StructType RUN = {sizeof(RunRecord), .members = MEMBERS(
    MEMBER("cell_m", DOUBLE, RunRecord, cell),
    MEMBER("dt_s", DOUBLE, RunRecord, dt),
    MEMBER("cell_count", DOUBLE, RunRecord, cell_count),
    MEMBER("device", TEXT, RunRecord, status.device),
    MEMBER("device_name", TEXT, RunRecord, status.device_name),
    ENUM("kernels", RunRecord, status.kernels, "tuned", "plain"),
    MEMBER("steps_per_pass", INT32, RunRecord, status.steps_per_pass),
    MEMBER("steps", INT64, RunRecord, status.stop_step),
    {"stopped_by", ELEMENT_INT32, offsetof(RunRecord, status.stopped_by), STOP_REASON_NAMES},
    MEMBER("stepping_seconds", DOUBLE, RunRecord, status.stepping_seconds),
    MEMBER("period_s", DOUBLE, RunRecord, status.period),
    MEMBER("result_count", INT64, RunRecord, results.count))};
static StructType MESSAGE = {sizeof(Message), .members = MEMBERS(
    ENUM("severity", Message, severity, "note", "warning", "error"),
    MEMBER("text", TEXT, Message, text))};
static StructType RESULT = {sizeof(Result), .members = MEMBERS(
    MEMBER("stem", TEXT, Result, stem),
    ENUM("kind", Result, kind, "probe", "probe_spectrum", "field", "flux", "transmission",
         "scattering", "farfield", "port", "resonance", "diffraction", "bands", "emission", "modes",
         "network", "load"),
    MEMBER("rows", INT64, Result, row_count),
    MEMBER("map_count", INT64, Result, map_count),
    MEMBER("summary", TEXT, Result, summary))};
static StructType COLUMN = {sizeof(Column), .members = MEMBERS(
    MEMBER("name", TEXT, Column, name),
    MEMBER("label", TEXT, Column, label),
    MEMBER("unit", TEXT, Column, unit),
    ENUM("role", Column, role, "axis", "value", "phase", "quality"))};
static StructType MAP = {sizeof(FieldMap), .members = MEMBERS(
    MEMBER("name", TEXT, FieldMap, name),
    MEMBER("label", TEXT, FieldMap, label),
    MEMBER("unit", TEXT, FieldMap, unit))};
// clang-format on

static const char *const POSITIONS[AXES_3D] = {"x_m", "y_m", "z_m"};

// Each result is a group, named by its index.
static Path path_in(size_t result, const char *name, const char *suffix) {
    return path_format("%zu/%s%s", result, name, suffix);
}

static void write_columns(Hdf5File *file, size_t index, const Result *result) {
    const size_t rows = result->row_count;
    const Path values = path_in(index, "values", "");
    hdf5_add_structs(file, path_in(index, "columns", "").text, &COLUMN, result->columns,
                     result->column_count);
    hdf5_add_array(file, values.text,
                   (ArrayLayout){ELEMENT_DOUBLE, 2, {result->column_count, rows}}, NULL);
    for (size_t k = 0; k < result->column_count; k++) {
        const Column *column = &result->columns[k];
        const ArrayLayout layout = {ELEMENT_DOUBLE, 1, {rows}};
        hdf5_write_rows(file, values.text, (Hdf5Rows){k, 1}, column->values);
        if (column->error) {
            hdf5_add_array(file, path_in(index, column->name, "_extrapolated").text, layout,
                           column->extrapolated);
            hdf5_add_array(file, path_in(index, column->name, "_error").text, layout,
                           column->error);
        }
    }
}

static void write_maps(Hdf5File *file, size_t index, const Result *result) {
    ArrayLayout layout = {ELEMENT_COMPLEX, 1 + AXES_3D, {result->row_count}};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Numbers positions = result->maps[0].positions[axis];
        layout.extents[AXES_3D - axis] = positions.count > 0 ? positions.count : 1;
        hdf5_add_array(file, path_in(index, POSITIONS[axis], "").text,
                       (ArrayLayout){ELEMENT_DOUBLE, 1, {positions.count}}, positions.values);
    }
    hdf5_add_structs(file, path_in(index, "maps", "").text, &MAP, result->maps, result->map_count);
    for (const FieldMap *map = result->maps; map < result->maps + result->map_count; map++) {
        hdf5_add_array(file, path_in(index, map->name, "").text, layout, map->values);
    }
}

Bytes run_record_encode(const RunRecord *record, const Scenario *scenario) {
    Bytes image = {0};
    Hdf5File file = hdf5_create_image(&image);
    const Report *messages = &record->messages;
    hdf5_add_structs(&file, "messages", &MESSAGE, messages->messages.items,
                     messages->messages.count);
    hdf5_add_structs(&file, "run", &RUN, record, 1);
    for (size_t k = 0; k < record->results.count; k++) {
        const Result *result = &record->results.items[k];
        const Path group = path_in(k, "", "");
        hdf5_add_group(&file, group.text);
        hdf5_set_integer(&file, group.text, "monitor", result->monitor - scenario->monitors);
        hdf5_add_structs(&file, path_in(k, "result", "").text, &RESULT, result, 1);
        write_columns(&file, k, result);
        if (result->is_circuit) {
            hdf5_add_numbers(&file, path_in(k, "reference", "").text, &result->reference, 1, "Ω");
        }
        if (result->map_count > 0) {
            write_maps(&file, k, result);
        }
    }
    hdf5_close(&file);
    if (file.error) {
        free(image.bytes);
        return (Bytes){0};
    }
    return image;
}

static double *read_numbers(Hdf5File *file, Path array, Pool *pool) {
    return hdf5_read_array(file, array.text, ELEMENT_DOUBLE, pool, &(size_t){0});
}

static void read_columns(Hdf5File *file, size_t index, Result *result, Pool *pool) {
    result->columns = hdf5_read_structs(file, path_in(index, "columns", "").text, &COLUMN, pool,
                                        &result->column_count);
    double *values = read_numbers(file, path_in(index, "values", ""), pool);
    for (size_t k = 0; k < result->column_count && !file->error; k++) {
        Column *column = &result->columns[k];
        const Path error = path_in(index, column->name, "_error");
        column->values = values + k * result->row_count;
        if (hdf5_has(file, error.text)) {
            column->error = read_numbers(file, error, pool);
            column->extrapolated =
                read_numbers(file, path_in(index, column->name, "_extrapolated"), pool);
        }
    }
}

static void read_maps(Hdf5File *file, size_t index, Result *result, bool with_values, Pool *pool) {
    Numbers positions[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        positions[axis].values = hdf5_read_array(file, path_in(index, POSITIONS[axis], "").text,
                                                 ELEMENT_DOUBLE, pool, &positions[axis].count);
    }
    result->maps =
        hdf5_read_structs(file, path_in(index, "maps", "").text, &MAP, pool, &result->map_count);
    for (FieldMap *map = result->maps; map < result->maps + result->map_count; map++) {
        memcpy(map->positions, positions, sizeof positions);
        map->values = with_values ? hdf5_read_array(file, path_in(index, map->name, "").text,
                                                    ELEMENT_COMPLEX, pool, &(size_t){0})
                                  : NULL;
    }
}

// An earlier record has none, but its table gives the port's own impedance.
static double read_reference(Hdf5File *file, size_t index, const Result *result, Pool *pool) {
    const Path path = path_in(index, "reference", "");
    if (hdf5_has(file, path.text)) {
        const double *stored = read_numbers(file, path, pool);
        return stored ? *stored : 0;
    }
    const Column *impedance = file->error ? NULL : result_column(result, "impedance");
    return impedance ? impedance->values[result->row_count / 2] : 0;
}

static Result read_result(Hdf5File *file, size_t index, const Scenario *scenario, bool with_maps,
                          Pool *pool) {
    size_t count = 0;
    const Result *stored =
        hdf5_read_structs(file, path_in(index, "result", "").text, &RESULT, pool, &count);
    Result result = count > 0 ? *stored : (Result){0};
    result.monitor =
        scenario->monitors + hdf5_integer(file, path_in(index, "", "").text, "monitor");
    read_columns(file, index, &result, pool);
    result.reference = read_reference(file, index, &result, pool);
    result.is_circuit =
        result.reference != 0 || hdf5_has(file, path_in(index, "reference", "").text);
    if (result.map_count > 0) {
        read_maps(file, index, &result, with_maps, pool);
    }
    return result;
}

static void read_messages(Hdf5File *file, RunRecord *record) {
    size_t count = 0;
    const Message *messages =
        hdf5_read_structs(file, "messages", &MESSAGE, &record->results.pool, &count);
    for (size_t k = 0; k < count; k++) {
        report_repeat(&record->messages, messages[k], "");
    }
}

static void read_run(Hdf5File *file, const Scenario *scenario, RecordPart part, RunRecord *record) {
    Pool pool = {0};
    size_t count = 0;
    const RunRecord *stored = hdf5_read_structs(file, "run", &RUN, &pool, &count);
    *record = count > 0 ? *stored : (RunRecord){0};
    Results *results = &record->results;
    results->items = pool_allocate(&pool, results->count, sizeof(Result));
    for (size_t k = 0; k < results->count && results->items; k++) {
        if (part.result == k || part.result == ALL_RESULTS) {
            results->items[k] = read_result(file, k, scenario, part.with_maps, &pool);
        }
    }
    results->finished = true;
    results->pool = pool;
}

Status run_record_decode(Bytes image, const Scenario *scenario, RecordPart part, RunRecord *record,
                         Report *report) {
    if (image.size == 0) { // it could not be encoded
        return report_out_of_memory(report);
    }
    Hdf5File file = hdf5_open_image(&image);
    read_run(&file, scenario, part, record);
    if (part.result == ALL_RESULTS) {
        read_messages(&file, record);
    }
    hdf5_close(&file);
    if (record->results.pool.failed) {
        return report_out_of_memory(report);
    }
    return file.error ? report_failure(report, "a run's record cannot be read; give all machines "
                                               "the same fdtd, and start again without --resume")
                      : STATUS_OK;
}

void run_record_free(RunRecord *record) {
    results_free(&record->results);
    report_free(&record->messages);
}
