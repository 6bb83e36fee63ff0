// results.h5: every monitor and snapshot, with axes and units, and the scenario as it was run.
#pragma once

#include "export/hdf5_file.h"
#include "export/outcome.h"

Status results_file_save(const char *path, const Outcome *outcome, Report *report);

// Its parts, from which a sweep makes its own.
Hdf5File results_file_create(const char *path);
Status results_file_add_scenario(Hdf5File *file, const Scenario *scenario, Report *report);
// An array of `rows` numbers for each column, which results_file_write_rows fills from `first` on.
void results_file_add_columns(Hdf5File *file, const char *group, const Result *result, size_t rows);
void results_file_write_rows(Hdf5File *file, const char *group, const Result *result, size_t first);
void results_file_add_maps(Hdf5File *file, const char *group, const Result *result);
