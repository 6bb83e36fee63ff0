// A sweep's numbers: each run's rows in turn, with the value in a first column.
#pragma once

#include "sweep/harvest.h"

Status tables_save_csv(const char *path, const Harvest *harvest, size_t result, Report *report);
Status tables_save_hdf5(const char *path, const Harvest *harvest, Report *report);
