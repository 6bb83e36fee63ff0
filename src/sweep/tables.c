#include "sweep/tables.h"

#include <errno.h>
#include <string.h>

#include "analysis/table.h"
#include "export/csv.h"
#include "export/results_file.h"
#include "sweep/parallel_pass.h"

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
    const SweepOverview *overview;
    size_t result;
    Report *report;
    FILE *stream;
    int error; // of the stream
} Csv;

static Status print_rows(void *context, size_t run, RunRecord *record, Bytes *text,
                         Report *report) {
    const Csv *csv = context;
    Results *results = &record->results;
    const Result table =
        with_value(csv->overview->sweep, run, &results->items[csv->result], &results->pool);
    FILE *stream = table.columns ? open_memstream(&text->bytes, &text->size) : NULL;
    if (!stream) {
        return report_out_of_memory(report);
    }
    const bool printed =
        csv_write(stream, &table, run == csv->overview->first_run) == 0 && !ferror(stream);
    return fclose(stream) == 0 && printed ? STATUS_OK : report_out_of_memory(report);
}

static Status append_rows(void *context, size_t run, Bytes text, Report *report) {
    (void)run, (void)report;
    Csv *csv = context;
    csv->error = fwrite(text.bytes, 1, text.size, csv->stream) == text.size ? 0 : errno;
    return csv->error ? STATUS_FAILED : STATUS_OK;
}

static int write_csv(FILE *stream, const void *content) {
    Csv csv = *(const Csv *)content;
    csv.stream = stream;
    const ParallelPass pass = {{.result = csv.result}, &csv, print_rows, append_rows};
    if (parallel_pass_run(csv.overview->journal, pass, csv.report) == STATUS_OK) {
        return 0;
    }
    errno = csv.error ? csv.error : EIO; // file_write looks there, and each thread has its own
    return errno;
}

Status tables_save_csv(const char *path, const SweepOverview *overview, size_t result,
                       Report *report) {
    return file_write(path, write_csv, &(Csv){overview, result, .report = report}, report);
}

// What /sweep holds for each run. A missing run has zeros but for its value.
enum { FACT_FINISHED, FACT_CELL, FACT_DT, FACT_STEPS, FACT_COUNT };

typedef struct {
    const SweepOverview *overview;
    Hdf5File file;
    size_t *rows_written; // one a result
    double *facts[FACT_COUNT];
    bool has_begun;
} ResultsWriter;

static void append_result(ResultsWriter *writer, size_t r, size_t run, const Result *table) {
    const Path group = path_format("/monitors/%s", table->stem);
    if (!writer->has_begun) {
        hdf5_add_group(&writer->file, group.text);
        results_file_add_columns(&writer->file, group.text, table,
                                 writer->overview->extents[r].all_rows);
    }
    results_file_write_rows(&writer->file, group.text, table, writer->rows_written[r]);
    writer->rows_written[r] += table->row_count;
    if (table->map_count > 0) {
        const Path own = path_format("%s/%06zu", group.text, run);
        hdf5_add_group(&writer->file, own.text);
        hdf5_set_number(&writer->file, own.text, "value", table->columns[0].values[0]);
        results_file_add_maps(&writer->file, own.text, table);
    }
}

static Status append_run(void *context, size_t run, RunRecord *record, Report *report) {
    ResultsWriter *writer = context;
    Results *results = &record->results;
    for (size_t r = 0; r < results->count; r++) {
        const Result table =
            with_value(writer->overview->sweep, run, &results->items[r], &results->pool);
        if (!table.columns) {
            return report_out_of_memory(report);
        }
        append_result(writer, r, run, &table);
    }
    writer->has_begun = true;
    writer->facts[FACT_FINISHED][run] = 1;
    writer->facts[FACT_CELL][run] = record->cell;
    writer->facts[FACT_DT][run] = record->dt;
    writer->facts[FACT_STEPS][run] = (double)record->status.stop_step;
    return STATUS_OK;
}

static void write_sweep(ResultsWriter *writer) {
    static const char *const names[FACT_COUNT][2] = {{"/sweep/finished", ""},
                                                     {"/sweep/cell_m", "m"},
                                                     {"/sweep/dt_s", "s"},
                                                     {"/sweep/steps", ""}};
    const Sweep *sweep = writer->overview->sweep;
    const size_t count = sweep->values.count;
    Hdf5File *file = &writer->file;
    hdf5_set_integer(file, "/", "finished", writer->overview->journal->finished == count);
    hdf5_add_group(file, "/sweep");
    hdf5_set_text(file, "/sweep", "parameter", sweep->parameter);
    hdf5_add_numbers(file, "/sweep/values", sweep->values.values, count, sweep->unit);
    for (size_t k = 0; k < FACT_COUNT; k++) {
        hdf5_add_numbers(file, names[k][0], writer->facts[k], count, names[k][1]);
    }
}

static Status fill(ResultsWriter *writer, Pool *pool, Report *report) {
    const SweepOverview *overview = writer->overview;
    writer->rows_written = pool_allocate(pool, overview->first.results.count, sizeof(size_t));
    for (size_t k = 0; k < FACT_COUNT; k++) {
        writer->facts[k] = pool_allocate(pool, overview->sweep->values.count, sizeof(double));
    }
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(results_file_add_scenario(&writer->file, overview->scenario, report));
    hdf5_add_group(&writer->file, "/monitors");
    TRY(journal_visit_all(overview->journal, (RecordPart){ALL_RESULTS, .with_maps = true},
                          append_run, writer, report));
    write_sweep(writer);
    return STATUS_OK;
}

Status tables_save_hdf5(const char *path, const SweepOverview *overview, Report *report) {
    ResultsWriter writer = {.overview = overview, .file = results_file_create(path)};
    Pool pool = {0};
    const Status status = hdf5_publish(&writer.file, fill(&writer, &pool, report), report);
    pool_free(&pool);
    return status;
}
