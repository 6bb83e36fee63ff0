#include "sweep/save.h"

#include "export/listing.h"
#include "export/touchstone.h"
#include "sweep/figures.h"
#include "sweep/segy.h"
#include "sweep/tables.h"

typedef struct {
    const Harvest *harvest;
    Listing listing;
} Saver;

static Status save_touchstone(void *context, size_t run, Finding *finding, Report *report) {
    Saver *saver = context;
    const Scenario *scenario = saver->harvest->scenario;
    const Path stem = path_format("ports.%06zu", run);
    const Path extension = path_format("s%zup", touchstone_port_count(scenario));
    return touchstone_is_possible(&finding->results, &finding->messages)
               ? touchstone_save(listing_add(&saver->listing, stem.text, extension.text).text,
                                 scenario, &finding->results, report)
               : STATUS_OK;
}

static Status save_numbers(Saver *saver, Report *report) {
    const Harvest *harvest = saver->harvest;
    const Results *results = &harvest->first.results;
    for (size_t r = 0; r < results->count; r++) {
        const Result *result = &results->items[r];
        if (result->kind != RESULT_FIELD) {
            TRY(tables_save_csv(listing_add(&saver->listing, result->stem, "csv").text, harvest, r,
                                report));
        }
        if (result->kind == RESULT_PROBE) {
            TRY(segy_save(listing_add(&saver->listing, result->stem, "sgy").text, harvest, r,
                          report));
        }
    }
    if (touchstone_is_possible(results, report)) {
        TRY(journal_visit_all(harvest->journal, save_touchstone, saver, report));
    }
    return tables_save_hdf5(listing_add(&saver->listing, "results", "h5").text, harvest, report);
}

Status sweep_save(const Harvest *harvest, const Outcome *outcome, const Folder *folder,
                  Report *report) {
    Saver saver = {harvest, {.folder = folder}};
    Status status = save_numbers(&saver, report);
    for (size_t r = 0; r < harvest->first.results.count && status == STATUS_OK; r++) {
        const char *stem = harvest->first.results.items[r].stem;
        status = figure_save(listing_add(&saver.listing, stem, "png").text, harvest, r, report);
    }
    return listing_close(&saver.listing, outcome, status, report);
}
