// A large input file as bytes, which are read only when they are used.
#pragma once

#include "scenario/mistakes.h"

typedef struct {
    const char *bytes;
    size_t size;
} MappedFile;

// Refuses a file that is missing, empty or past LIMIT_MODEL_BYTES.
bool mapped_file_open(const char *path, MappedFile *file, Complaint *complaint);
void mapped_file_close(MappedFile *file);
