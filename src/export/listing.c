#include "export/listing.h"

Path listing_add(Listing *listing, const char *stem, const char *extension) {
    const Path name = path_format("%s.%s", stem, extension);
    const char *copy = pool_copy_text(&listing->pool, name.text);
    if (!LIST_PUSH(&listing->names, copy)) {
        listing->pool.failed = true;
    }
    return folder_file(listing->folder, name.text);
}

Status listing_close(Listing *listing, const Outcome *outcome, Status status, Report *report) {
    if (status == STATUS_OK) {
        status = listing->pool.failed
                     ? report_out_of_memory(report)
                     : summary_replace(outcome, &listing->names, listing->folder, report);
    }
    LIST_FREE(&listing->names);
    pool_free(&listing->pool);
    return status;
}
