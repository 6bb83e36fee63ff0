// Paths, and files that appear whole or not at all.
#pragma once

#include <limits.h>
#include <stdio.h>

#include "core/report.h"

// Returned by value, like ShortText. A path that does not fit is left empty, and opens nothing.
typedef struct {
    char text[PATH_MAX];
} Path;

// The contents of a file, in memory.
typedef struct {
    char *bytes;
    size_t size;
} Bytes;

PRINTF_LIKE(1) Path path_format(const char *format, ...);

// Whether both paths lead to one existing file.
bool file_is_same(const char *a, const char *b);
// Whether the path leads to the file that a descriptor has open.
bool file_is_open_as(const char *path, int descriptor);
bool file_exists(const char *path);
// Reads a stream's next `size` bytes, and tells whether it has them and they have this checksum.
bool file_has_crc32(FILE *stream, size_t size, unsigned long checksum);

// "cannot write PATH: cause; remedy", for an errno value. Returns STATUS_FAILED.
Status report_unwritable(Report *report, const char *path, int error);

// A file is written under this name, and takes its own when it is complete.
Path file_draft(const char *path);
// Gives the draft its name if `status` is STATUS_OK, and removes it otherwise.
Status file_publish(const char *path, Status status, Report *report);

// Finds out whether a file could be written, and leaves the one that is there alone.
Status file_try(const char *path, Report *report);

// Returns 0, or an errno value. Errors of the stream itself need not be returned.
typedef int FileWriter(FILE *stream, const void *content);
Status file_write(const char *path, FileWriter *writer, const void *content, Report *report);
// The first half of that, which file_publish must follow.
Status file_write_draft(const char *path, FileWriter *writer, const void *content, Report *report);
