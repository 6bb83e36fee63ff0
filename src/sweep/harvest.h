// A first look over a sweep's finished runs, for those who write its files.
#pragma once

#include "plot/ruler.h"
#include "sweep/journal.h"

// One result over all runs.
typedef struct {
    size_t all_rows, most_rows;
    Interval first_column; // times or frequencies
} Extent;

typedef struct {
    const Scenario *scenario;
    const Sweep *sweep;
    const Journal *journal;
    size_t first_run; // that has finished
    Finding first;    // without maps; all runs have the same results, with the same columns
    Extent *extents;  // one a result
    size_t *by_value; // all runs, the missing ones too, by rising value
    double least_dt;
    double updates, stepping_seconds;
} Harvest;

// The journal has at least one run. Call harvest_free whatever the status.
Status harvest_gather(Harvest *harvest, const Journal *journal, Report *report);
void harvest_free(Harvest *harvest);

// Whether the sources give light, whose traces are no radar's.
bool harvest_is_optical(const Harvest *harvest);
// Which of a probe's columns makes the radargram: the field that the first source drives.
size_t harvest_trace_column(const Harvest *harvest, const Result *probe);
// A probe's value at a time in seconds, by a cubic through four steps. It is 0 after the run's end.
double trace_at(const Finding *finding, size_t result, size_t column, double time);
