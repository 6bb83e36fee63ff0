// Release 1 wrote its structs as they lay in memory, on a 64-bit machine. Their layouts and the
// values of their enums are frozen here. They are the same in single and double precision.
#include "sweep/journal_v1.h"

#include "scenario/fingerprint_v1.h"

typedef struct {
    uint16_t status_bytes, grid_bytes, real_bytes, version;
    uint64_t key, size, checksum;
} LabelV1;

typedef struct {
    int32_t polarization;
    double cell, dt, from[3], to[3];
    int32_t boundary[3][2];
    int64_t layer[3][2], cells[3], count[3], pitch;
    uint8_t periodic[3];
} GridV1;

typedef struct {
    uint64_t pointers[2];
    int32_t kernels, steps_per_pass;
    int64_t bytes, step, planned_steps, stop_step;
    int32_t stopped_by;
    double progress, stepping_seconds, period;
} StatusV1;

static const Severity SEVERITIES[] = {SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR};
static const Kernels KERNELS[] = {KERNELS_TUNED, KERNELS_PLAIN};
static const StopReason STOP_REASONS[] = {STOP_NOT_YET,  STOP_TIME,       STOP_STEPS,
                                          STOP_DECAY,    STOP_STEADY,     STOP_RING_DOWN,
                                          STOP_MAX_TIME, STOP_INTERRUPTED};
static const ColumnRole ROLES[] = {COLUMN_AXIS, COLUMN_VALUE, COLUMN_PHASE, COLUMN_QUALITY};
static const ResultKind KINDS[] = {RESULT_PROBE,    RESULT_PROBE_SPECTRUM, RESULT_FIELD,
                                   RESULT_FLUX,     RESULT_TRANSMISSION,   RESULT_SCATTERING,
                                   RESULT_FARFIELD, RESULT_PORT,           RESULT_RESONANCE};

// Gives zeros after a failure, which shows in the stream or the pool.
typedef struct {
    FILE *file;
    Pool *pool;
} InputV1;

#define TAKE(input, Type) (*(Type *)take_into(input, &(Type){0}, sizeof(Type)))
#define LOOK_UP(table, value) (table)[(uint32_t)(value) % COUNT_OF(table)]

static void *take_into(InputV1 *input, void *value, size_t size) {
    if (!input->pool->failed) {
        (void)!fread(value, size, 1, input->file);
    }
    return value;
}

static void *take_array(InputV1 *input, size_t count, size_t size) {
    return take_into(input, pool_allocate(input->pool, count, size), count * size);
}

static char *take_text(InputV1 *input) {
    return take_array(input, TAKE(input, uint64_t), 1);
}

static void take_column(InputV1 *input, size_t rows, Column *column) {
    column->name = take_text(input);
    column->label = take_text(input);
    column->unit = take_text(input);
    column->role = LOOK_UP(ROLES, TAKE(input, int32_t));
    column->values = take_array(input, rows, sizeof(double));
    if (TAKE(input, uint8_t)) {
        column->extrapolated = take_array(input, rows, sizeof(double));
        column->error = take_array(input, rows, sizeof(double));
    }
}

static void take_map(InputV1 *input, size_t rows, FieldMap *map) {
    map->name = take_text(input);
    map->label = take_text(input);
    map->unit = take_text(input);
    size_t count = rows;
    for (Numbers *positions = map->positions; positions < map->positions + AXES_3D; positions++) {
        positions->count = TAKE(input, uint64_t);
        positions->values = take_array(input, positions->count, sizeof(double));
        count *= positions->count > 0 ? positions->count : 1;
    }
    map->values = take_array(input, count, sizeof *map->values);
}

static void take_result(InputV1 *input, const Scenario *scenario, Result *result) {
    result->monitor = &scenario->monitors[TAKE(input, uint64_t)];
    result->stem = take_text(input);
    result->summary = take_text(input);
    result->kind = LOOK_UP(KINDS, TAKE(input, int32_t));
    result->row_count = TAKE(input, uint64_t);
    result->column_count = TAKE(input, uint64_t);
    result->columns = pool_allocate(input->pool, result->column_count, sizeof(Column));
    for (size_t k = 0; result->columns && k < result->column_count; k++) {
        take_column(input, result->row_count, &result->columns[k]);
    }
    result->map_count = TAKE(input, uint64_t);
    result->maps = pool_allocate(input->pool, result->map_count, sizeof(FieldMap));
    for (size_t k = 0; result->maps && k < result->map_count; k++) {
        take_map(input, result->row_count, &result->maps[k]);
    }
}

static void take_record(InputV1 *input, const Scenario *scenario, RunRecord *record) {
    for (size_t left = TAKE(input, uint64_t); left > 0; left--) {
        Message message = {.severity = LOOK_UP(SEVERITIES, TAKE(input, int32_t))};
        message.text = take_text(input);
        if (message.text) {
            report_repeat(&record->messages, message, "");
        }
    }
    Results *results = &record->results;
    results->finished = TAKE(input, uint8_t);
    const GridV1 grid = TAKE(input, GridV1);
    const StatusV1 status = TAKE(input, StatusV1);
    record->cell = grid.cell;
    record->dt = grid.dt;
    record->cell_count = (double)(grid.cells[0] * grid.cells[1] * index_max(grid.cells[2], 1));
    record->status = (SimulationStatus){.kernels = LOOK_UP(KERNELS, status.kernels),
                                        .steps_per_pass = status.steps_per_pass,
                                        .stop_step = status.stop_step,
                                        .stopped_by = LOOK_UP(STOP_REASONS, status.stopped_by),
                                        .stepping_seconds = status.stepping_seconds,
                                        .period = status.period};
    record->status.device = take_text(input);
    record->status.device_name = take_text(input);
    results->count = TAKE(input, uint64_t);
    results->items = pool_allocate(input->pool, results->count, sizeof(Result));
    for (size_t k = 0; results->items && k < results->count; k++) {
        take_result(input, scenario, &results->items[k]);
    }
}

static Status migrate_record(Journal *journal, size_t run, off_t offset, Report *report) {
    RunRecord record = {0};
    fseeko(journal->file, offset, SEEK_SET);
    take_record(&(InputV1){journal->file, &record.results.pool}, journal->scenario, &record);
    const Bytes image =
        record.results.pool.failed ? (Bytes){0} : run_record_encode(&record, journal->scenario);
    const Status status = ferror(journal->file)
                              ? report_failure(report, "cannot read %s", journal->path.text)
                          : image.bytes ? journal_add(journal, run, image, report)
                                        : report_out_of_memory(report);
    free(image.bytes);
    run_record_free(&record);
    return status;
}

static bool read_label(FILE *file, off_t offset, LabelV1 *label) {
    return fseeko(file, offset, SEEK_SET) == 0 && fread(label, sizeof *label, 1, file) == 1 &&
           label->version == 1 && label->grid_bytes == sizeof(GridV1) &&
           label->status_bytes == sizeof(StatusV1);
}

bool journal_v1_begins(FILE *file) {
    const bool begins = read_label(file, 0, &(LabelV1){0});
    rewind(file);
    return begins;
}

static Status migrate_all(Journal *journal, uint64_t *keys, bool converges, size_t *damaged,
                          Report *report) {
    const size_t runs = journal->scenario->sweep.values.count;
    for (size_t run = 0; run < runs; run++) {
        Scenario *scenario = NULL;
        TRY(scenario_of_run(journal->scenario, run, &scenario, report));
        keys[run] = fingerprint_v1_of_results(scenario) ^ converges;
        scenario_free(scenario);
    }
    LabelV1 label;
    for (uint64_t end = 0; read_label(journal->file, (off_t)end, &label); end += label.size) {
        end += sizeof label;
        const bool is_whole = file_has_crc32(journal->file, label.size, label.checksum);
        *damaged += !is_whole;
        for (size_t run = 0; run < runs && is_whole && label.real_bytes == sizeof(Real); run++) {
            if (label.key == keys[run] && !journal_has(journal, run)) {
                TRY(migrate_record(journal, run, (off_t)end, report));
            }
        }
    }
    return STATUS_OK;
}

Status journal_v1_migrate(Journal *journal, bool converges, size_t *damaged, Report *report) {
    if (!journal_v1_begins(journal->file)) {
        return STATUS_OK;
    }
    uint64_t *keys = calloc(journal->scenario->sweep.values.count, sizeof *keys);
    const Status status = keys ? migrate_all(journal, keys, converges, damaged, report)
                               : report_out_of_memory(report);
    free(keys);
    return status;
}
