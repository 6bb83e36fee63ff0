#include "export/scratch_file.h"

#include <errno.h>
#include <unistd.h>

#include "core/disk_pool.h"
#include "export/file.h"

static FILE *open_nameless(const char *folder) {
    const int descriptor = disk_open_nameless(folder);
    if (descriptor < 0) {
        return NULL;
    }
    FILE *file = fdopen(descriptor, "w+");
    if (!file) {
        close(descriptor);
    }
    return file;
}

Status scratch_write(ScratchFile *scratch, size_t offset, const void *data, size_t bytes,
                     Report *report) {
    if (!scratch->file) {
        scratch->file = open_nameless(scratch->folder);
    }
    if (!scratch->file || fseeko(scratch->file, (off_t)offset, SEEK_SET) != 0 ||
        fwrite(data, 1, bytes, scratch->file) != bytes || fflush(scratch->file) != 0) {
        const int error = errno;
        return report_unwritable(report, path_format("a scratch file in %s", scratch->folder).text,
                                 error);
    }
    return STATUS_OK;
}

Status scratch_read(const ScratchFile *scratch, size_t offset, void *data, size_t bytes,
                    Report *report) {
    if (!scratch->file || fseeko(scratch->file, (off_t)offset, SEEK_SET) != 0 ||
        fread(data, 1, bytes, scratch->file) != bytes) {
        return report_failure(report, "cannot read a scratch file in %s back; check the disk",
                              scratch->folder);
    }
    return STATUS_OK;
}

void scratch_empty(ScratchFile *scratch) {
    if (scratch->file) {
        fclose(scratch->file);
    }
    *scratch = (ScratchFile){.folder = scratch->folder};
}
