#pragma once

#include "export/outcome.h"
#include "sweep/harvest.h"

// Writes each monitor's CSV file, figure and SEG-Y file, results.h5 and, last, summary.json.
// Removes the files that the folder's earlier summary.json lists and this one does not.
Status sweep_save(const Harvest *harvest, const Outcome *outcome, const Folder *folder,
                  Report *report);
