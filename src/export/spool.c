#include "export/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "export/file.h"

static FILE *open_nameless(const char *folder) {
    Path path = path_format("%s/.spool-XXXXXX", folder);
    const int descriptor = mkostemp(path.text, O_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    unlink(path.text);
    FILE *file = fdopen(descriptor, "a+");
    if (!file) {
        close(descriptor);
    }
    return file;
}

Status spool_append(Spool *spool, const void *data, size_t bytes, Report *report) {
    if (!spool->file) {
        spool->file = open_nameless(spool->folder);
    }
    if (!spool->file || fwrite(data, 1, bytes, spool->file) != bytes || fflush(spool->file) != 0) {
        const int error = errno;
        return report_unwritable(report, path_format("a scratch file in %s", spool->folder).text,
                                 error);
    }
    spool->bytes += bytes;
    return STATUS_OK;
}

Status spool_read(const Spool *spool, size_t offset, void *data, size_t bytes, Report *report) {
    if (!spool->file || fseeko(spool->file, (off_t)offset, SEEK_SET) != 0 ||
        fread(data, 1, bytes, spool->file) != bytes) {
        return report_failure(report, "cannot read a scratch file in %s back; check the disk",
                              spool->folder);
    }
    return STATUS_OK;
}

void spool_empty(Spool *spool) {
    if (spool->file) {
        fclose(spool->file);
    }
    *spool = (Spool){.folder = spool->folder};
}
