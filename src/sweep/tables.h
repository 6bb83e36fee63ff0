// A sweep's numbers: each run's rows in turn, with the value in a first column.
#pragma once

#include "sweep/overview.h"

Status tables_save_csv(const char *path, const SweepOverview *overview, size_t result,
                       Report *report);
Status tables_save_hdf5(const char *path, const SweepOverview *overview, Report *report);
