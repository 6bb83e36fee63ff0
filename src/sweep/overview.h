// What a first pass over a sweep's finished runs finds, for the writers of its files.
#pragma once

#include "plot/ruler.h"
#include "sweep/journal.h"
#include "sweep/plan.h"

// One result over all runs.
typedef struct {
    size_t all_rows, most_rows;
    Interval first_column; // times or frequencies
} ResultExtent;

typedef struct {
    const Scenario *scenario;
    const Sweep *sweep;
    const Journal *journal;
    MessageFilter *filter;
    size_t first_run; // that has finished
    RunRecord first;  // without maps; all runs have the same results, with the same columns
    RunLayout first_layout;
    ResultExtent *extents; // one a result
    size_t *by_value;      // all runs, the missing ones too, by rising value
    double least_dt;
    double updates, stepping_seconds;
} SweepOverview;

// Reads every run once, and passes its warnings through the filter in the order of the values. The
// journal has at least one run. Call overview_free whatever the status.
Status overview_gather(SweepOverview *overview, const Journal *journal, MessageFilter *filter,
                       Report *report);
void overview_free(SweepOverview *overview);

// Whether the sources give light, whose traces are no radar's.
bool overview_is_optical(const SweepOverview *overview);
// Which of a probe's columns makes the radargram: the field that the first source drives.
size_t overview_trace_column(const SweepOverview *overview, const Result *probe);
// A probe's value at a time in seconds, by a cubic through four steps. It is 0 after the run's end.
double trace_at(const RunRecord *record, size_t result, size_t column, double time);
