// The files that a run has written so far, for summary.json.
#pragma once

#include "export/summary.h"

// Starts zeroed but for `folder`.
typedef struct {
    const Folder *folder;
    FileNames names;
    Pool pool;
} Listing;

// Lists the file STEM.EXTENSION, and gives its path.
Path listing_add(Listing *listing, const char *stem, const char *extension);
// Frees the listing, after summary_replace if `status` is STATUS_OK. Returns the status so far.
Status listing_close(Listing *listing, const Outcome *outcome, Status status, Report *report);
