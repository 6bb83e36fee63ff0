// A pass over the journal on all cores, for work that takes longer than reading.
#pragma once

#include "sweep/journal.h"

typedef struct {
    RecordPart part;
    void *context;
    // Works on several runs at once. The pass frees the product, whatever the status.
    Status (*make)(void *context, size_t run, RunRecord *record, Bytes *product, Report *report);
    // Takes one product at a time, in the order of the sweep's values, on any thread.
    Status (*take)(void *context, size_t run, Bytes product, Report *report);
} ParallelPass;

// Leaves out missing runs, and ends at the first failure.
Status parallel_pass_run(const Journal *journal, ParallelPass pass, Report *report);
