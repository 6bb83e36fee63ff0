#include "sweep/overview.h"

#include "plot/kinds.h"

static Status add_run(void *context, size_t run, RunRecord *record, Report *report) {
    SweepOverview *overview = context;
    message_filter_pass(overview->filter, run, &record->messages, report);
    for (size_t r = 0; r < record->results.count; r++) {
        const Result *result = &record->results.items[r];
        ResultExtent *extent = &overview->extents[r];
        extent->all_rows += result->row_count;
        extent->most_rows =
            result->row_count > extent->most_rows ? result->row_count : extent->most_rows;
        for (size_t row = 0; row < result->row_count; row++) {
            interval_add(&extent->first_column, result->columns[0].values[row]);
        }
    }
    overview->least_dt = fmin(overview->least_dt, record->dt);
    overview->updates += record->cell_count * (double)record->status.stop_step;
    overview->stepping_seconds += record->status.stepping_seconds;
    return STATUS_OK;
}

static int compare_runs(const void *a, const void *b, void *values) {
    const double first = ((const double *)values)[*(const size_t *)a];
    const double second = ((const double *)values)[*(const size_t *)b];
    return (first > second) - (first < second);
}

Status overview_gather(SweepOverview *overview, const Journal *journal, MessageFilter *filter,
                       Report *report) {
    const Sweep *sweep = &journal->scenario->sweep;
    *overview = (SweepOverview){.scenario = journal->scenario,
                                .sweep = sweep,
                                .journal = journal,
                                .filter = filter,
                                .least_dt = INFINITY};
    while (!journal_has(journal, overview->first_run)) {
        overview->first_run++;
    }
    TRY(journal_read(journal, overview->first_run, (RecordPart){.result = ALL_RESULTS},
                     &overview->first, report));
    TRY(run_layout_plan(&overview->first_layout, overview->scenario, overview->first_run, report));
    Results *results = &overview->first.results;
    overview->extents = pool_allocate(&results->pool, results->count, sizeof(ResultExtent));
    overview->by_value = pool_allocate(&results->pool, sweep->values.count, sizeof(size_t));
    if (!overview->extents || !overview->by_value) {
        return report_out_of_memory(report);
    }
    for (size_t r = 0; r < results->count; r++) {
        overview->extents[r].first_column = EMPTY_INTERVAL;
    }
    for (size_t run = 0; run < sweep->values.count; run++) {
        overview->by_value[run] = run;
    }
    qsort_r(overview->by_value, sweep->values.count, sizeof(size_t), compare_runs,
            (void *)sweep->values.values);
    return journal_visit_all(journal, (RecordPart){.result = ALL_RESULTS}, add_run, overview,
                             report);
}

void overview_free(SweepOverview *overview) {
    run_record_free(&overview->first);
    run_layout_free(&overview->first_layout);
}

bool overview_is_optical(const SweepOverview *overview) {
    return 1 / overview->first.status.period >= LOWEST_OPTICAL_HERTZ;
}

size_t overview_trace_column(const SweepOverview *overview, const Result *probe) {
    const Component driven = overview->scenario->sources[0].component;
    const Column *column = result_column(probe, component_name(driven));
    return column ? (size_t)(column - probe->columns) : 1;
}

double trace_at(const RunRecord *record, size_t result, size_t column, double time) {
    const Result *probe = &record->results.items[result];
    const int64_t last = (int64_t)probe->row_count - 1;
    const double place = time / record->dt, t = place - floor(place);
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
