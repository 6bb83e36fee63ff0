// One walk over a finding serves both ways, so that packing and unpacking cannot disagree.
#include "sweep/finding.h"

#include <string.h>

typedef struct {
    FILE *stream; // NULL for counting alone
    size_t bytes; // so far
    const Scenario *scenario;
    Pool *pool; // takes what is unpacked; NULL for packing
    bool skips_maps, failed;
} Walk;

static void pass_bytes(Walk *walk, void *bytes, size_t size) {
    walk->bytes += size;
    if (size > 0 && walk->stream && !walk->failed) {
        walk->failed = (walk->pool ? fread(bytes, size, 1, walk->stream)
                                   : fwrite(bytes, size, 1, walk->stream)) != 1;
    }
}

#define PASS(walk, value) pass_bytes(walk, &(value), sizeof(value))

// The items when packing, and room for them when unpacking.
static void *room_for(Walk *walk, const void *items, size_t count, size_t size) {
    void *room = walk->pool ? pool_allocate(walk->pool, count, size) : (void *)items;
    walk->failed |= walk->pool && !room;
    return room;
}

static void *pass_array(Walk *walk, const void *items, size_t count, size_t size) {
    void *room = room_for(walk, items, count, size);
    pass_bytes(walk, room, count * size);
    return room;
}

static char *pass_text(Walk *walk, const char *text) {
    size_t size = walk->pool ? 0 : strlen(text) + 1;
    PASS(walk, size);
    return pass_array(walk, text, size, 1);
}

static void pass_column(Walk *walk, Column *column, size_t rows) {
    column->name = pass_text(walk, column->name);
    column->label = pass_text(walk, column->label);
    column->unit = pass_text(walk, column->unit);
    PASS(walk, column->role);
    column->values = pass_array(walk, column->values, rows, sizeof(double));
    bool has_estimates = column->extrapolated != NULL;
    PASS(walk, has_estimates);
    if (has_estimates) {
        column->extrapolated = pass_array(walk, column->extrapolated, rows, sizeof(double));
        column->error = pass_array(walk, column->error, rows, sizeof(double));
    }
}

static void pass_map(Walk *walk, FieldMap *map, size_t rows) {
    map->name = pass_text(walk, map->name);
    map->label = pass_text(walk, map->label);
    map->unit = pass_text(walk, map->unit);
    size_t count = rows;
    for (Numbers *places = map->positions; places < map->positions + AXES_3D; places++) {
        PASS(walk, places->count);
        places->values = pass_array(walk, places->values, places->count, sizeof(double));
        count *= places->count > 0 ? places->count : 1;
    }
    if (walk->skips_maps) {
        walk->failed |= fseeko(walk->stream, (off_t)(count * sizeof *map->values), SEEK_CUR) != 0;
    } else {
        map->values = pass_array(walk, map->values, count, sizeof *map->values);
    }
}

static void pass_result(Walk *walk, Result *result) {
    size_t monitor = walk->pool ? 0 : (size_t)(result->monitor - walk->scenario->monitors);
    PASS(walk, monitor);
    result->monitor = &walk->scenario->monitors[monitor];
    result->stem = pass_text(walk, result->stem);
    result->summary = pass_text(walk, result->summary);
    PASS(walk, result->kind);
    PASS(walk, result->row_count);
    PASS(walk, result->column_count);
    result->columns = room_for(walk, result->columns, result->column_count, sizeof(Column));
    for (size_t k = 0; k < result->column_count && !walk->failed; k++) {
        pass_column(walk, &result->columns[k], result->row_count);
    }
    PASS(walk, result->map_count);
    result->maps = room_for(walk, result->maps, result->map_count, sizeof(FieldMap));
    for (size_t k = 0; k < result->map_count && !walk->failed; k++) {
        pass_map(walk, &result->maps[k], result->row_count);
    }
}

static void pass_messages(Walk *walk, Report *messages) {
    size_t count = messages->messages.count;
    PASS(walk, count);
    for (size_t k = 0; k < count && !walk->failed; k++) {
        Message message = walk->pool ? (Message){0} : messages->messages.items[k];
        PASS(walk, message.severity);
        message.text = pass_text(walk, message.text);
        if (walk->pool && !walk->failed) {
            report_repeat(messages, message, "");
        }
    }
}

static void pass_finding(Walk *walk, Finding *finding) {
    Results *results = &finding->results;
    SimulationStatus *status = &finding->status;
    pass_messages(walk, &finding->messages);
    PASS(walk, results->finished);
    if (!results->finished) {
        return;
    }
    PASS(walk, finding->grid);
    PASS(walk, *status);
    status->device = pass_text(walk, status->device);
    status->device_name = pass_text(walk, status->device_name);
    PASS(walk, results->count);
    results->items = room_for(walk, results->items, results->count, sizeof(Result));
    for (size_t k = 0; k < results->count && !walk->failed; k++) {
        pass_result(walk, &results->items[k]);
    }
}

// A stream that grows would take up to three times the bytes. This one ends its text with a zero.
Parcel finding_pack(Finding *finding, const Scenario *scenario) {
    Walk walk = {.scenario = scenario};
    pass_finding(&walk, finding);
    const Parcel parcel = {malloc(walk.bytes + 1), walk.bytes};
    walk.stream = parcel.bytes ? fmemopen(parcel.bytes, parcel.size + 1, "wb") : NULL;
    if (walk.stream) {
        pass_finding(&walk, finding);
    }
    if (!walk.stream || fclose(walk.stream) != 0 || walk.failed) {
        free(parcel.bytes);
        return (Parcel){0};
    }
    return parcel;
}

bool finding_read(FILE *stream, const Scenario *scenario, Detail detail, Finding *finding) {
    Walk walk = {.stream = stream,
                 .scenario = scenario,
                 .pool = &finding->results.pool,
                 .skips_maps = detail == WITHOUT_MAPS};
    pass_finding(&walk, finding);
    return !walk.failed;
}

Status finding_unpack(Parcel parcel, const Scenario *scenario, Finding *finding, Report *report) {
    FILE *stream = parcel.size > 0 ? fmemopen(parcel.bytes, parcel.size, "rb") : NULL;
    const bool is_read = stream && finding_read(stream, scenario, WITH_MAPS, finding);
    if (stream) {
        fclose(stream);
    }
    if (!is_read && (finding->results.pool.failed || parcel.size == 0)) {
        return report_out_of_memory(report); // here, or where it was to be packed
    }
    return is_read ? STATUS_OK
                   : report_failure(report, "a run's record cannot be read; give all machines the "
                                            "same build of fdtd");
}

void finding_free(Finding *finding) {
    results_free(&finding->results);
    report_free(&finding->messages);
}

int64_t parcel_release(uint64_t format) {
    return (int64_t)(format >> 48);
}

uint64_t parcel_format(int64_t release) {
    return (uint64_t)release << 48 | sizeof(Real) << 32 | sizeof(Grid) << 16 |
           sizeof(SimulationStatus);
}
