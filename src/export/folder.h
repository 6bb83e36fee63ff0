// The output folder, and the names of the files in it.
#pragma once

#include <stdint.h>

#include "export/file.h"

typedef struct {
    Path path;
    int lock; // the open folder
} Folder;

// Creates the folder and its parents, and makes sure that it can be written and that no other run
// is using it. The system lifts the lock when the process ends, however it ends.
Status folder_open(const char *path, Folder *folder, Report *report);
void folder_close(Folder *folder);

// Creates a folder and its parents, unless they exist.
Status folder_create(const char *path, Report *report);

// Fails if the folder's disk has less room than the run will spool.
Status folder_check_room(const Folder *folder, double bytes, Report *report);

Path folder_file(const Folder *folder, const char *name);
Path folder_frame(const Folder *folder, int64_t frame);
// Removes the frames numbered `first` and up, and then frames/ if that leaves it empty.
void folder_remove_frames(const Folder *folder, int64_t first);
