// All ports in one Touchstone 1 file. Each run measures one column of the matrix.
#pragma once

#include <stdio.h>

#include "analysis/result.h"

// The N of the extension sNp, or 0 if there is no port. If no port faces a [source], that
// source is one more port, the last.
size_t touchstone_port_count(const Scenario *scenario);

// Whether there are ports, and all share their frequencies. It warns if they do not.
bool touchstone_is_possible(const Results *results, Report *report);

// Returns 0, or an errno value.
int touchstone_write(FILE *stream, const Scenario *scenario, const Results *results);
Status touchstone_save(const char *path, const Scenario *scenario, const Results *results,
                       Report *report);
// Says which entries of the matrix are zeros that were not measured, if any are.
void touchstone_note_gaps(const Scenario *scenario, Report *report);
