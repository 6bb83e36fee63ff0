#pragma once

#include <stdio.h>

#include "analysis/result.h"

// A header row, then one row of numbers for each of the result's rows.
Status csv_save(const char *path, const Result *result, Report *report);
// The same onto a stream. Returns 0, or an errno value.
int csv_write(FILE *stream, const Result *result, bool with_header);
