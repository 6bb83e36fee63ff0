#include "sweep/harvest.h"

#include "plot/kinds.h"

static Status survey(void *context, size_t run, Finding *finding, Report *report) {
    (void)run, (void)report;
    Harvest *harvest = context;
    for (size_t r = 0; r < finding->results.count; r++) {
        const Result *result = &finding->results.items[r];
        Extent *extent = &harvest->extents[r];
        extent->all_rows += result->row_count;
        extent->most_rows =
            result->row_count > extent->most_rows ? result->row_count : extent->most_rows;
        for (size_t row = 0; row < result->row_count; row++) {
            interval_add(&extent->first_column, result->columns[0].values[row]);
        }
    }
    harvest->least_dt = fmin(harvest->least_dt, finding->grid.dt);
    harvest->updates += grid_cell_count(&finding->grid) * (double)finding->status.stop_step;
    harvest->stepping_seconds += finding->status.stepping_seconds;
    return STATUS_OK;
}

static int compare_runs(const void *a, const void *b, void *values) {
    const double first = ((const double *)values)[*(const size_t *)a];
    const double second = ((const double *)values)[*(const size_t *)b];
    return (first > second) - (first < second);
}

Status harvest_gather(Harvest *harvest, const Journal *journal, Report *report) {
    const Sweep *sweep = &journal->scenario->sweep;
    *harvest = (Harvest){
        .scenario = journal->scenario, .sweep = sweep, .journal = journal, .least_dt = INFINITY};
    while (!journal_has(journal, harvest->first_run)) {
        harvest->first_run++;
    }
    TRY(journal_read(journal, harvest->first_run, WITHOUT_MAPS, &harvest->first, report));
    Results *results = &harvest->first.results;
    harvest->extents = pool_allocate(&results->pool, results->count, sizeof(Extent));
    harvest->by_value = pool_allocate(&results->pool, sweep->values.count, sizeof(size_t));
    if (!harvest->extents || !harvest->by_value) {
        return report_out_of_memory(report);
    }
    for (size_t r = 0; r < results->count; r++) {
        harvest->extents[r].first_column = EMPTY_INTERVAL;
    }
    for (size_t run = 0; run < sweep->values.count; run++) {
        harvest->by_value[run] = run;
    }
    qsort_r(harvest->by_value, sweep->values.count, sizeof(size_t), compare_runs,
            (void *)sweep->values.values);
    return journal_visit_all(journal, WITHOUT_MAPS, survey, harvest, report);
}

void harvest_free(Harvest *harvest) {
    finding_free(&harvest->first);
}

bool harvest_is_optical(const Harvest *harvest) {
    return 1 / harvest->first.status.period >= LOWEST_OPTICAL_HERTZ;
}

size_t harvest_trace_column(const Harvest *harvest, const Result *probe) {
    const Component driven = harvest->scenario->sources[0].component;
    const Column *column = result_column(probe, component_name(driven));
    return column ? (size_t)(column - probe->columns) : 1;
}

double trace_at(const Finding *finding, size_t result, size_t column, double time) {
    const Result *probe = &finding->results.items[result];
    const int64_t last = (int64_t)probe->row_count - 1;
    const double place = time / finding->grid.dt, t = place - floor(place);
    if (place > (double)last + 1e-6) {
        return 0;
    }
    const double weights[] = {-t * (t - 1) * (t - 2) / 6, (t + 1) * (t - 1) * (t - 2) / 2,
                              -(t + 1) * t * (t - 2) / 2, (t + 1) * t * (t - 1) / 6};
    double value = 0;
    for (int64_t k = 0; k < (int64_t)COUNT_OF(weights); k++) {
        const int64_t row = index_min(index_max((int64_t)place + k - 1, 0), last);
        value += weights[k] * probe->columns[column].values[row];
    }
    return value;
}
