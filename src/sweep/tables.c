#include "sweep/tables.h"

#include <errno.h>
#include <string.h>

#include "analysis/table.h"
#include "export/csv.h"
#include "export/results_file.h"
#include "sweep/relay.h"

// The result with the run's value before its columns. Where the parameter has a column's name, such
// as r or a, it is called params.r. It has no columns if memory ran out.
static Result with_value(const Sweep *sweep, size_t run, const Result *result, Pool *pool) {
    Result table = *result;
    table.columns = pool_allocate(pool, ++table.column_count, sizeof(Column));
    double *values = pool_allocate(pool, result->row_count, sizeof *values);
    const bool is_taken = result_column(result, sweep->parameter) != NULL;
    const char *name = table_text(pool, "%s%s", is_taken ? "params." : "", sweep->parameter);
    if (pool->failed) {
        return (Result){0};
    }
    for (size_t row = 0; row < result->row_count; row++) {
        values[row] = sweep->values.values[run];
    }
    table.columns[0] =
        (Column){.name = name, .label = sweep->parameter, .unit = sweep->unit, .values = values};
    memcpy(table.columns + 1, result->columns, result->column_count * sizeof(Column));
    return table;
}

typedef struct {
    const Harvest *harvest;
    size_t result;
    Report *report;
    FILE *stream;
    int error; // of the stream
} Csv;

static Status print_rows(void *context, size_t run, Finding *finding, Parcel *text,
                         Report *report) {
    const Csv *csv = context;
    Results *results = &finding->results;
    const Result table =
        with_value(csv->harvest->sweep, run, &results->items[csv->result], &results->pool);
    FILE *stream = table.columns ? open_memstream(&text->bytes, &text->size) : NULL;
    if (!stream) {
        return report_out_of_memory(report);
    }
    const bool printed =
        csv_write(stream, &table, run == csv->harvest->first_run) == 0 && !ferror(stream);
    return fclose(stream) == 0 && printed ? STATUS_OK : report_out_of_memory(report);
}

static Status append_rows(void *context, size_t run, Parcel text, Report *report) {
    (void)run, (void)report;
    Csv *csv = context;
    csv->error = fwrite(text.bytes, 1, text.size, csv->stream) == text.size ? 0 : errno;
    return csv->error ? STATUS_FAILED : STATUS_OK;
}

static int write_csv(FILE *stream, const void *content) {
    Csv csv = *(const Csv *)content;
    csv.stream = stream;
    const Relay relay = {WITHOUT_MAPS, &csv, print_rows, append_rows};
    if (relay_run(csv.harvest->journal, relay, csv.report) == STATUS_OK) {
        return 0;
    }
    errno = csv.error ? csv.error : EIO; // file_write looks there, and each thread has its own
    return errno;
}

Status tables_save_csv(const char *path, const Harvest *harvest, size_t result, Report *report) {
    return file_write(path, write_csv, &(Csv){harvest, result, .report = report}, report);
}

// What /sweep holds for each run. A missing run has zeros but for its value.
enum { FACT_FINISHED, FACT_CELL, FACT_DT, FACT_STEPS, FACT_COUNT };

typedef struct {
    const Harvest *harvest;
    Hdf5File file;
    size_t *rows_written; // one a result
    double *facts[FACT_COUNT];
    bool has_begun;
} Archive;

static void append_result(Archive *archive, size_t r, size_t run, const Result *table) {
    const Path group = path_format("/monitors/%s", table->stem);
    if (!archive->has_begun) {
        hdf5_add_group(&archive->file, group.text);
        results_file_add_columns(&archive->file, group.text, table,
                                 archive->harvest->extents[r].all_rows);
    }
    results_file_write_rows(&archive->file, group.text, table, archive->rows_written[r]);
    archive->rows_written[r] += table->row_count;
    if (table->map_count > 0) {
        const Path own = path_format("%s/%06zu", group.text, run);
        hdf5_add_group(&archive->file, own.text);
        hdf5_set_number(&archive->file, own.text, "value", table->columns[0].values[0]);
        results_file_add_maps(&archive->file, own.text, table);
    }
}

static Status append_run(void *context, size_t run, Finding *finding, Report *report) {
    Archive *archive = context;
    Results *results = &finding->results;
    for (size_t r = 0; r < results->count; r++) {
        const Result table =
            with_value(archive->harvest->sweep, run, &results->items[r], &results->pool);
        if (!table.columns) {
            return report_out_of_memory(report);
        }
        append_result(archive, r, run, &table);
    }
    archive->has_begun = true;
    archive->facts[FACT_FINISHED][run] = 1;
    archive->facts[FACT_CELL][run] = finding->grid.cell;
    archive->facts[FACT_DT][run] = finding->grid.dt;
    archive->facts[FACT_STEPS][run] = (double)finding->status.stop_step;
    return STATUS_OK;
}

static void write_sweep(Archive *archive) {
    static const char *const names[FACT_COUNT][2] = {{"/sweep/finished", ""},
                                                     {"/sweep/cell_m", "m"},
                                                     {"/sweep/dt_s", "s"},
                                                     {"/sweep/steps", ""}};
    const Sweep *sweep = archive->harvest->sweep;
    const size_t count = sweep->values.count;
    Hdf5File *file = &archive->file;
    hdf5_set_integer(file, "/", "finished", archive->harvest->journal->finished == count);
    hdf5_add_group(file, "/sweep");
    hdf5_set_text(file, "/sweep", "parameter", sweep->parameter);
    hdf5_add_numbers(file, "/sweep/values", sweep->values.values, count, sweep->unit);
    for (size_t k = 0; k < FACT_COUNT; k++) {
        hdf5_add_numbers(file, names[k][0], archive->facts[k], count, names[k][1]);
    }
}

static Status fill(Archive *archive, Pool *pool, Report *report) {
    const Harvest *harvest = archive->harvest;
    archive->rows_written = pool_allocate(pool, harvest->first.results.count, sizeof(size_t));
    for (size_t k = 0; k < FACT_COUNT; k++) {
        archive->facts[k] = pool_allocate(pool, harvest->sweep->values.count, sizeof(double));
    }
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(results_file_add_scenario(&archive->file, harvest->scenario, report));
    hdf5_add_group(&archive->file, "/monitors");
    TRY(journal_visit_all(harvest->journal, WITH_MAPS, append_run, archive, report));
    write_sweep(archive);
    return STATUS_OK;
}

Status tables_save_hdf5(const char *path, const Harvest *harvest, Report *report) {
    Archive archive = {.harvest = harvest, .file = results_file_create(path)};
    Pool pool = {0};
    const Status status = hdf5_publish(&archive.file, fill(&archive, &pool, report), report);
    pool_free(&pool);
    return status;
}
