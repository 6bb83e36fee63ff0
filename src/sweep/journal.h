// checkpoint.sweep: the records of the finished runs, appended as they come. Nothing in it is ever
// overwritten, so it survives a kill at any moment. A sweep's files are made from it, so memory
// does not grow with the runs.
#pragma once

#include "export/folder.h"
#include "sweep/run_record.h"

// Where a record lies in the file. Its size is 0 while the run is missing.
typedef struct {
    off_t offset;
    size_t size;
} JournalEntry;

typedef struct Journal {
    Path path;
    FILE *file;
    const Scenario *scenario;
    const uint64_t *keys;  // one a run: equal keys mean equal results
    JournalEntry *entries; // one a run
    size_t finished;       // runs
    size_t largest_bytes;  // of their records
} Journal;

bool journal_exists(const char *folder);
// The `release` of the scenario that began it, or 0 if that cannot be read.
int64_t journal_release(const char *folder);

// Opens the folder's journal, or starts one. If it `resumes`, it has each run whose key is in the
// file, and `converges` tells whether the runs take --converge. If not, an earlier file is renamed.
// The scenario and the keys must outlive it. Call journal_close whatever the status.
Status journal_open(Journal *journal, const Folder *folder, const Scenario *scenario,
                    const uint64_t *keys, bool resumes, bool converges, Report *report);
// Accepts a zeroed journal.
void journal_close(Journal *journal);
void journal_remove(const Journal *journal);

static inline bool journal_has(const Journal *journal, size_t run) {
    return journal->entries[run].size > 0;
}

Status journal_add(Journal *journal, size_t run, Bytes image, Report *report);
// How many threads may read at once, for the cores and the memory.
int journal_readers(const Journal *journal);
// Call run_record_free whatever the status.
Status journal_read(const Journal *journal, size_t run, RecordPart part, RunRecord *record,
                    Report *report);

// The record is freed afterwards.
typedef Status Visitor(void *context, size_t run, RunRecord *record, Report *report);
// A missing run is not visited.
Status journal_visit(const Journal *journal, size_t run, RecordPart part, Visitor *visit,
                     void *context, Report *report);
// In the order of the sweep's values.
Status journal_visit_all(const Journal *journal, RecordPart part, Visitor *visit, void *context,
                         Report *report);
