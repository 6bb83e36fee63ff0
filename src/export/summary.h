// summary.json: how the run went, and which files it wrote.
#pragma once

#include "export/outcome.h"

// Names of files in the output folder.
typedef LIST(const char *) FileNames;

extern const char SUMMARY_NAME[];

Status summary_save(const Outcome *outcome, const FileNames *files, bool finished,
                    const Folder *folder, Report *report);
// The summary of a run that writes no files. Returns 0, or an errno value.
int summary_write(FILE *stream, const Outcome *outcome);
// Whether an earlier run has left its summary in the folder.
bool summary_exists(const Folder *folder);
// folder_move_file for each file that the summary in `from` lists, unless the scenario reads it.
Status summary_move_files(const Scenario *scenario, const Folder *from, const Folder *to,
                          Report *report);
