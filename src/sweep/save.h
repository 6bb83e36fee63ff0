#pragma once

#include "export/listing.h"
#include "sweep/harvest.h"

// Writes a sweep's tables, radar traces, Touchstone files and figures, and lists them.
Status sweep_save(const Harvest *harvest, Listing *listing, Report *report);
