#include "analysis/result.h"

#include <string.h>

#include "analysis/gain.h"
#include "analysis/measure.h"
#include "analysis/network.h"
#include "analysis/table.h"
#include "sim/port_runs.h"

static const struct {
    ResultKind kind;
    SpectralMeasure *measure;
} SPECTRAL_KINDS[] = {
    [MONITOR_PROBE] = {RESULT_PROBE_SPECTRUM, probe_spectrum_measure},
    [MONITOR_FIELD] = {RESULT_FIELD, field_measure},
    [MONITOR_FLUX] = {RESULT_FLUX, flux_measure},
    [MONITOR_TRANSMISSION] = {RESULT_TRANSMISSION, transmission_measure},
    [MONITOR_SCATTERING] = {RESULT_SCATTERING, scattering_measure},
    [MONITOR_FARFIELD] = {RESULT_FARFIELD, farfield_measure},
    [MONITOR_PORT] = {RESULT_PORT, port_measure},
    [MONITOR_LUMPED] = {RESULT_LOAD, load_measure},
    [MONITOR_DIFFRACTION] = {RESULT_DIFFRACTION, diffraction_measure},
    [MONITOR_EMISSION] = {RESULT_EMISSION, emission_measure},
};

static Result *add_result(Results *results, const Monitor *monitor, ResultKind kind) {
    const char *name = monitor->section.name;
    Result *result = &results->items[results->count++];
    *result = (Result){
        .stem =
            kind == RESULT_PROBE_SPECTRUM ? table_text(&results->pool, "%s_spectrum", name) : name,
        .kind = kind,
        .monitor = monitor,
        .disk = results->disk,
    };
    return result;
}

static Status add_monitor(const Record *record, size_t m, Results *results, Report *report) {
    const Monitor *monitor = &record->model->scenario->monitors[m];
    Pool *pool = &results->pool;
    if (monitor->kind == MONITOR_DESIGN) {
        return STATUS_OK;
    }
    if (monitor->kind == MONITOR_RESONANCE) {
        Result *result = add_result(results, monitor, RESULT_RESONANCE);
        return resonance_measure(record, m, pool, result, report);
    }
    if (monitor->kind == MONITOR_BANDS) {
        return bands_measure(record, pool, add_result(results, monitor, RESULT_BANDS), report);
    }
    if (monitor->kind == MONITOR_MODES) {
        return modes_measure(record->model, m, pool, add_result(results, monitor, RESULT_MODES),
                             report);
    }
    if (monitor->kind == MONITOR_PROBE) {
        TRY(probe_measure(record, m, pool, add_result(results, monitor, RESULT_PROBE), report));
    }
    Spectra spectra;
    TRY(spectra_open(record, m, pool, &spectra, report));
    if (spectra.count == 0) {
        return STATUS_OK;
    }
    spectra_warn(&spectra, report);
    Result *result = add_result(results, monitor, SPECTRAL_KINDS[monitor->kind].kind);
    TRY(SPECTRAL_KINDS[monitor->kind].measure(&spectra, pool, result, report));
    const size_t ports = record->model->scenario->port_count;
    return monitor->kind == MONITOR_FARFIELD && ports > 0
               ? gain_measure(&spectra, &results->items[ports], pool, result, report)
               : STATUS_OK;
}

// Adds the results of the ports and of their matrix. Returns through `next` the first monitor that
// is left, which is none during another port's run.
static Status add_ports(const Record *record, Results *results, size_t *next, Report *report) {
    const Scenario *scenario = record->model->scenario;
    *next = scenario->port_count + 1;
    for (size_t m = 0; m < *next; m++) {
        add_result(results, &scenario->monitors[m],
                   m < scenario->port_count ? RESULT_PORT : RESULT_NETWORK);
    }
    if (record->runs->current > 0 && *next < scenario->monitor_count) {
        report_note(report, "the other monitors have no results yet, as they see only the first "
                            "port's run, which comes last");
        *next = scenario->monitor_count;
    }
    return network_measure(record, &results->pool, results->items, report);
}

Status results_collect(Simulation *simulation, Results *results, Report *report) {
    Record record;
    TRY(simulation_record(simulation, &record, report));
    const size_t monitor_count = record.model->scenario->monitor_count;
    Pool *pool = &results->pool;
    const StopReason reason = simulation_status(simulation).stopped_by;
    results->finished = reason != STOP_NOT_YET && reason != STOP_INTERRUPTED;
    results->disk = disk_pool_create(disk_pool_folder(record.disk), pool);
    results->items = pool_allocate(pool, 2 * monitor_count, sizeof *results->items);
    size_t first = 0;
    TRY(record.runs->count > 0 && !pool->failed ? add_ports(&record, results, &first, report)
                                                : STATUS_OK);
    for (size_t m = first; m < monitor_count && !pool->failed; m++) {
        TRY(add_monitor(&record, m, results, report));
    }
    for (size_t r = 0; r < results->count; r++) {
        Result *result = &results->items[r];
        if (result->summary == NULL) {
            result->summary = table_summary(result, pool);
        }
    }
    return pool->failed ? report_out_of_memory(report) : STATUS_OK;
}

Status results_of_monitor(const Record *record, size_t monitor, Results *results, Report *report) {
    const Scenario *scenario = record->model->scenario;
    const bool is_port = record->runs->count > 0 && monitor <= scenario->port_count;
    const bool needs_ports = is_port || (record->runs->count > 0 &&
                                         scenario->monitors[monitor].kind == MONITOR_FARFIELD);
    Pool *pool = &results->pool;
    results->disk = disk_pool_create(disk_pool_folder(record->disk), pool);
    results->items = pool_allocate(pool, scenario->port_count + 3, sizeof *results->items);
    size_t next = 0;
    TRY(needs_ports && !pool->failed ? add_ports(record, results, &next, report) : STATUS_OK);
    TRY(!is_port && !pool->failed ? add_monitor(record, monitor, results, report) : STATUS_OK);
    return pool->failed ? report_out_of_memory(report) : STATUS_OK;
}

void results_free(Results *results) {
    disk_pool_free(results->disk);
    pool_free(&results->pool);
    *results = (Results){0};
}

const Column *result_column(const Result *result, const char *name) {
    for (size_t c = 0; c < result->column_count; c++) {
        if (strcmp(result->columns[c].name, name) == 0) {
            return &result->columns[c];
        }
    }
    return NULL;
}

const FieldMap *result_density(const Result *result) {
    const bool has_one = result->map_count > 0 && result->monitor->maps_absorption;
    return has_one ? &result->maps[result->map_count - 1] : NULL;
}

RowRange result_middle_rows(const Result *result) {
    const double *frequencies = result->columns[0].values;
    size_t first = result->row_count / 2, end = first + 1;
    while (first > 0 && frequencies[first - 1] == frequencies[first]) {
        first--;
    }
    while (end < result->row_count && frequencies[end] == frequencies[first]) {
        end++;
    }
    return (RowRange){first, end - first};
}

size_t result_best_match(const Result *result, const double complex *reflection) {
    const double *reliable = result_column(result, "reliable")->values;
    size_t best = 0;
    for (size_t k = 0; k < result->row_count; k++) {
        const bool is_better = reliable[k] != reliable[best]
                                   ? reliable[k] > reliable[best]
                                   : cabs(reflection[k]) < cabs(reflection[best]);
        best = is_better ? k : best;
    }
    return best;
}
