#include "export/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

Path path_format(const char *format, ...) {
    Path path;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof path.text) {
        path.text[0] = '\0';
    }
    return path;
}

static bool are_one_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_is_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && are_one_file(&first, &second);
}

bool file_is_open_as(const char *path, int descriptor) {
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 &&
           are_one_file(&named, &opened);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_has_crc32(FILE *stream, size_t size, unsigned long checksum) {
    Bytef piece[1 << 16];
    uLong found = 0;
    for (size_t count = 1; size > 0 && count > 0; size -= count) {
        count = fread(piece, 1, size < sizeof piece ? size : sizeof piece, stream);
        found = crc32_z(found, piece, count);
    }
    return size == 0 && found == checksum;
}

Status report_unwritable(Report *report, const char *path, int error) {
    const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
    char cause[128];
    return report_failure(report, "cannot write %s: %s; %s", path,
                          strerror_r(error, cause, sizeof cause),
                          full ? "free some disk space, or write to another disk"
                               : "choose a place where you can write");
}

Path file_draft(const char *path) {
    return path_format("%s.part", path);
}

Status file_publish(const char *path, Status status, Report *report) {
    const Path draft = file_draft(path);
    if (status == STATUS_OK && rename(draft.text, path) != 0) {
        status = report_unwritable(report, path, errno);
    }
    if (status != STATUS_OK) {
        unlink(draft.text);
    }
    return status;
}

// Only a real write tells of permissions, quotas and full disks alike.
Status file_try(const char *path, Report *report) {
    const Path draft = file_draft(path);
    const int file = open(draft.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    const int error = file >= 0 && write(file, "\n", 1) == 1 ? 0 : errno;
    if (file >= 0) {
        close(file);
        unlink(draft.text);
    }
    return error ? report_unwritable(report, path, error) : STATUS_OK;
}

Status file_write_draft(const char *path, FileWriter *writer, const void *content, Report *report) {
    FILE *stream = fopen(file_draft(path).text, "wbe");
    if (!stream) {
        return report_unwritable(report, path, errno);
    }
    int error = writer(stream, content);
    if (ferror(stream)) {
        error = errno ? errno : EIO;
    }
    if (fclose(stream) != 0 && error == 0) {
        error = errno;
    }
    return error ? report_unwritable(report, path, error) : STATUS_OK;
}

Status file_write(const char *path, FileWriter *writer, const void *content, Report *report) {
    return file_publish(path, file_write_draft(path, writer, content, report), report);
}
