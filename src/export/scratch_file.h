// Bytes put aside on disk until the run ends. The file has no name, so nothing is ever left of it.
#pragma once

#include <stdio.h>

#include "core/report.h"

// Starts zeroed but for `folder`, whose disk it uses from the first byte on.
typedef struct {
    const char *folder;
    FILE *file;
} ScratchFile;

Status scratch_write(ScratchFile *scratch, size_t offset, const void *data, size_t bytes,
                     Report *report);
Status scratch_read(const ScratchFile *scratch, size_t offset, void *data, size_t bytes,
                    Report *report);
// Gives the disk space back. The file can be filled again.
void scratch_empty(ScratchFile *scratch);
