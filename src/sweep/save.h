#pragma once

#include "export/listing.h"
#include "sweep/overview.h"

// Writes a sweep's tables, radar traces, Touchstone files and figures. Call listing_finish
// afterwards, whatever the status.
Status sweep_save(const SweepOverview *overview, const Outcome *outcome, Listing *listing,
                  Report *report);
