#include "sweep/save.h"

#include "core/c_locale.h"
#include "export/fit_plots.h"
#include "export/touchstone.h"
#include "sweep/figures.h"
#include "sweep/segy.h"
#include "sweep/tables.h"

typedef Status ResultWriter(const char *path, const SweepOverview *overview, size_t result,
                            Report *report);

// A file that is still to be written.
typedef struct {
    ResultWriter *write;
    size_t result;
    Path path;
    Status status;
    Report report;
} FileTask;

typedef LIST(FileTask) FileTasks;

typedef struct {
    const SweepOverview *overview;
    Listing *listing;
    FileTasks parallel; // which take one core each
} Saver;

static Status add_task(FileTasks *tasks, ResultWriter *write, size_t result, Path path,
                       Report *report) {
    const FileTask task = {write, result, .path = path};
    return LIST_PUSH(tasks, task) ? STATUS_OK : report_out_of_memory(report);
}

// Reports the first failure only, since a full disk fails them all.
static Status run_in_parallel(FileTasks *tasks, const SweepOverview *overview, Report *report) {
#pragma omp parallel for schedule(dynamic) num_threads(journal_readers(overview->journal))
    for (size_t k = 0; k < tasks->count; k++) {
        FileTask *task = &tasks->items[k];
        locale_t hosts = locale_enter();
        task->status = task->write(task->path.text, overview, task->result, &task->report);
        locale_leave(hosts, STATUS_OK);
    }
    Status status = STATUS_OK;
    for (FileTask *task = tasks->items; task < tasks->items + tasks->count; task++) {
        if (status == STATUS_OK) {
            report_move(&task->report, report);
            status = task->status;
        }
        report_free(&task->report);
    }
    tasks->count = 0;
    return status;
}

static Status save_touchstone(void *context, size_t run, RunRecord *record, Report *report) {
    const Saver *saver = context;
    const Scenario *scenario = saver->overview->scenario;
    const Path stem = path_format("ports.%06zu", run);
    const Path extension = path_format("s%zup", touchstone_port_count(scenario));
    return touchstone_is_possible(&record->results, &record->messages)
               ? touchstone_save(listing_add(saver->listing, stem.text, extension.text).text,
                                 scenario, &record->results, report)
               : STATUS_OK;
}

static Status save_hdf5(const char *path, const SweepOverview *overview, size_t result,
                        Report *report) {
    (void)result;
    return tables_save_hdf5(path, overview, report);
}

static Status save_numbers(Saver *saver, Report *report) {
    const SweepOverview *overview = saver->overview;
    const Results *results = &overview->first.results;
    for (size_t r = 0; r < results->count; r++) {
        const Result *result = &results->items[r];
        if (result->kind != RESULT_FIELD) {
            TRY(tables_save_csv(listing_add(saver->listing, result->stem, "csv").text, overview, r,
                                report));
        }
        if (result->kind == RESULT_PROBE && !overview_is_optical(overview)) {
            TRY(add_task(&saver->parallel, segy_save, r,
                         listing_add(saver->listing, result->stem, "sgy"), report));
        }
    }
    if (touchstone_is_possible(results, report)) {
        TRY(journal_visit_all(overview->journal, (RecordPart){.result = ALL_RESULTS},
                              save_touchstone, saver, report));
        touchstone_note_gaps(overview->scenario, report);
    }
    TRY(add_task(&saver->parallel, save_hdf5, 0, listing_add(saver->listing, "results", "h5"),
                 report));
    return run_in_parallel(&saver->parallel, overview, report);
}

// The figure of a field monitor keeps all cores busy by itself, as a CSV file does.
static Status save_figures(Saver *saver, Report *report) {
    const Results *results = &saver->overview->first.results;
    for (size_t r = 0; r < results->count; r++) {
        if (results->items[r].kind != RESULT_FIELD) {
            TRY(add_task(&saver->parallel, figure_save, r,
                         listing_picture(saver->listing, results->items[r].stem), report));
        }
    }
    TRY(run_in_parallel(&saver->parallel, saver->overview, report));
    for (size_t r = 0; r < results->count; r++) {
        if (results->items[r].kind == RESULT_FIELD) {
            TRY(folder_check_held(saver->listing->folder, report));
            TRY(figure_save(listing_picture(saver->listing, results->items[r].stem).text,
                            saver->overview, r, report));
        }
    }
    return STATUS_OK;
}

static Status save_all(Saver *saver, const Outcome *outcome, Report *report) {
    TRY(listing_begin(saver->listing, report));
    const Status saved = save_numbers(saver, report);
    for (size_t r = 0; r < outcome->results->count; r++) {
        listing_add_picture(saver->listing, outcome->results->items[r].stem);
    }
    fit_plots_list(&outcome->refits->measured, saver->listing);
    TRY(listing_publish(saver->listing, outcome, saved, report));
    TRY(fit_plots_save(&outcome->refits->measured, saver->listing->folder, report));
    return save_figures(saver, report);
}

Status sweep_save(const SweepOverview *overview, const Outcome *outcome, Listing *listing,
                  Report *report) {
    Saver saver = {overview, .listing = listing};
    const Status status = save_all(&saver, outcome, report);
    LIST_FREE(&saver.parallel);
    return status;
}
