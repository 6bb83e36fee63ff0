#include "export/outcome.h"

#include "export/csv.h"
#include "export/png.h"
#include "export/results_file.h"
#include "export/summary.h"
#include "export/touchstone.h"
#include "render/plot.h"

// The files written so far, for summary.json.
typedef struct {
    const Folder *folder;
    FileNames names;
    Pool pool;
} Listing;

// Lists the file STEM.EXTENSION, and gives its path.
static Path enlist(Listing *listing, const char *stem, const char *extension) {
    const Path name = path_format("%s.%s", stem, extension);
    const char *copy = pool_copy_text(&listing->pool, name.text);
    if (!LIST_PUSH(&listing->names, copy)) {
        listing->pool.failed = true;
    }
    return folder_file(listing->folder, name.text);
}

static Status save_plot(const char *path, const Result *result, const Outcome *outcome,
                        Report *report) {
    Image image = {0};
    Status status = plot_create(result, outcome->scenario, outcome->grid, &image, report);
    if (status == STATUS_OK) {
        status = png_save(path, &image, report);
    }
    image_free(&image);
    return status;
}

static Status save_files(const Outcome *outcome, Listing *listing, Report *report) {
    const Results *results = outcome->results;
    for (const Result *result = results->items; result < results->items + results->count;
         result++) {
        if (result->kind != RESULT_FIELD) {
            TRY(csv_save(enlist(listing, result->stem, "csv").text, result, report));
        }
    }
    if (touchstone_is_possible(results, report)) {
        const Path extension = path_format("s%zup", touchstone_port_count(outcome->scenario));
        const Path path = enlist(listing, "ports", extension.text);
        TRY(touchstone_save(path.text, outcome->scenario, results, report));
    }
    TRY(results_file_save(enlist(listing, "results", "h5").text, outcome, report));
    for (const Result *result = results->items; result < results->items + results->count;
         result++) {
        TRY(save_plot(enlist(listing, result->stem, "png").text, result, outcome, report));
    }
    if (listing->pool.failed) {
        return report_out_of_memory(report);
    }
    return summary_replace(outcome, &listing->names, listing->folder, report);
}

Status outcome_save(const Outcome *outcome, const Folder *folder, Report *report) {
    Listing listing = {.folder = folder};
    const Status status = save_files(outcome, &listing, report);
    LIST_FREE(&listing.names);
    pool_free(&listing.pool);
    return status;
}
