#include "export/outcome.h"

#include <string.h>

#include "export/csv.h"
#include "export/fit_plots.h"
#include "export/listing.h"
#include "export/png.h"
#include "export/results_file.h"
#include "export/touchstone.h"
#include "export/xdmf.h"
#include "plot/plot.h"

static bool is_result_name(const Scenario *scenario, const char *name) {
    static const char *const endings[] = {".csv", ".png", "_spectrum.csv", "_spectrum.png"};
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        const char *stem = scenario->monitors[m].section.name;
        const size_t length = strlen(stem);
        for (size_t k = 0; k < COUNT_OF(endings) && strncmp(name, stem, length) == 0; k++) {
            if (strcmp(name + length, endings[k]) == 0) {
                return true;
            }
        }
    }
    return strcmp(name, "geometry.png") == 0;
}

Status outcome_check_names(const Scenario *scenario, Report *report) {
    for (size_t k = 0; k < scenario->file_count; k++) {
        const char *input = scenario->files[k], *name = basename(input);
        if (is_result_name(scenario, name) &&
            file_is_same(input, path_format("%s/%s", scenario->output.directory, name).text)) {
            return report_error(report, (Origin){.file = scenario->path},
                                "a result would replace %s, which the scenario reads; rename that "
                                "file, or choose another folder with --output",
                                input);
        }
    }
    return fit_plots_check_names(scenario, report);
}

static Status save_plot(const Listing *listing, const Result *result, const Outcome *outcome,
                        Report *report) {
    TRY(folder_check_held(listing->folder, report));
    Image image = {0};
    Status status = plot_create(result, outcome->scenario, outcome->grid, &image, report);
    if (status == STATUS_OK) {
        status = png_save(listing_picture(listing, result->stem).text, &image, report);
    }
    image_free(&image);
    return status;
}

static Status save_xdmf_files(const Outcome *outcome, Listing *listing, Report *report) {
    for (size_t k = 0; k < outcome->results->count; k++) {
        const Result *result = &outcome->results->items[k];
        if (result->map_count > 0) {
            TRY(xdmf_save_maps(listing_add(listing, result->stem, "xdmf").text, result,
                               outcome->grid, report));
        }
    }
    if (outcome_has_snapshots(outcome)) {
        TRY(xdmf_save_snapshots(listing_add(listing, "results", "xdmf").text, outcome->snapshots,
                                outcome->grid, report));
    }
    return STATUS_OK;
}

static Status save_numbers(const Outcome *outcome, Listing *listing, Report *report) {
    const Results *results = outcome->results;
    for (const Result *result = results->items; result < results->items + results->count;
         result++) {
        if (result->kind != RESULT_FIELD) {
            TRY(csv_save(listing_add(listing, result->stem, "csv").text, result, report));
        }
    }
    if (touchstone_is_possible(results, report)) {
        const Path extension = path_format("s%zup", touchstone_port_count(outcome->scenario));
        const Path path = listing_add(listing, "ports", extension.text);
        TRY(touchstone_save(path.text, outcome->scenario, results, report));
        touchstone_note_gaps(outcome->scenario, report);
    }
    TRY(results_file_save(listing_add(listing, "results", "h5").text, outcome, report));
    return grid_is_3d(outcome->grid) ? save_xdmf_files(outcome, listing, report) : STATUS_OK;
}

Status outcome_save(const Outcome *outcome, Listing *listing, Report *report) {
    const Result *results = outcome->results->items;
    const size_t plots = outcome->is_interim ? 0 : outcome->results->count;
    TRY(listing_begin(listing, report));
    const Status saved = save_numbers(outcome, listing, report);
    for (size_t k = 0; k < plots; k++) {
        listing_add_picture(listing, results[k].stem);
    }
    const MeasuredFits *fits =
        outcome->is_interim ? &(MeasuredFits){0} : &outcome->refits->measured;
    fit_plots_list(fits, listing);
    TRY(listing_publish(listing, outcome, saved, report));
    TRY(fit_plots_save(fits, listing->folder, report));
    for (size_t k = 0; k < plots; k++) {
        TRY(save_plot(listing, &results[k], outcome, report));
    }
    return STATUS_OK;
}
