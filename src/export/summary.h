// summary.json: how the run went, and which files it wrote.
#pragma once

#include "export/outcome.h"

// Names of files in the output folder.
typedef LIST(const char *) FileNames;

// Also removes the files that the earlier summary lists, unless `files` has them too or the
// scenario reads them.
Status summary_replace(const Outcome *outcome, const FileNames *files, const Folder *folder,
                       Report *report);
// Whether an earlier run has left its summary in the folder.
bool summary_exists(const Folder *folder);
