#pragma once

#include "export/listing.h"
#include "sweep/harvest.h"

// Writes a sweep's tables, radar traces, Touchstone files and figures. Call listing_finish
// afterwards, whatever the status.
Status sweep_save(const Harvest *harvest, const Outcome *outcome, Listing *listing, Report *report);
