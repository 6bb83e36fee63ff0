// results.h5: every monitor and snapshot, with axes and units, and the scenario as it was run.
#pragma once

#include "export/outcome.h"

Status results_file_save(const char *path, const Outcome *outcome, Report *report);
