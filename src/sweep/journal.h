// checkpoint.sweep: the finished runs, appended as they come. A sweep's files are made from it, so
// memory does not grow with the runs. It survives a kill at any moment.
#pragma once

#include "export/folder.h"
#include "sweep/finding.h"

typedef struct {
    Path path;
    FILE *file;
    const Scenario *scenario;
    const uint64_t *keys; // one a run: equal keys mean equal results
    off_t *places;        // one a run: where its parcel lies, or 0 while it is missing
    size_t finished;      // runs
    size_t largest_bytes; // of their parcels
} Journal;

bool journal_exists(const char *folder);
// The `release` of the scenario that began it, or 0 if that cannot be read.
int64_t journal_release(const char *folder);

// If it `resumes`, it has each run whose key is in the folder's journal. If not, that journal is
// set aside. The scenario and the keys must outlive it. Call journal_close whatever the status.
Status journal_open(Journal *journal, const Folder *folder, const Scenario *scenario,
                    const uint64_t *keys, bool resumes, Report *report);
// Accepts a zeroed journal.
void journal_close(Journal *journal);
void journal_remove(const Journal *journal);

static inline bool journal_has(const Journal *journal, size_t run) {
    return journal->places[run] != 0;
}

Status journal_add(Journal *journal, size_t run, Parcel parcel, Report *report);
// How many threads may read at once, for the cores and the memory.
int journal_readers(const Journal *journal);
// Call finding_free whatever the status.
Status journal_read(const Journal *journal, size_t run, Detail detail, Finding *finding,
                    Report *report);

// The finding is freed afterwards.
typedef Status Visitor(void *context, size_t run, Finding *finding, Report *report);
// A missing run is not visited.
Status journal_visit(const Journal *journal, size_t run, Detail detail, Visitor *visit,
                     void *context, Report *report);
// In the order of the sweep's values.
Status journal_visit_all(const Journal *journal, Detail detail, Visitor *visit, void *context,
                         Report *report);
