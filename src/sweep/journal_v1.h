// The migration of a checkpoint.sweep of format version 1, which release 1 wrote.
#pragma once

#include "sweep/journal.h"

// Whether the stream starts with such a record. It is left at its start.
bool journal_v1_begins(FILE *file);
// Appends each such record of a run that the journal lacks in the present format, and counts those
// that are damaged. The old records stay, since they may belong to other values of the sweep.
Status journal_v1_migrate(Journal *journal, bool converges, size_t *damaged, Report *report);
