#pragma once

#include "analysis/result.h"

// A header row, then one row of numbers for each of the result's rows.
Status csv_save(const char *path, const Result *result, Report *report);
