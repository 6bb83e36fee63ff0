// The output folder, and the names of the files in it.
#pragma once

#include <stdint.h>

#include "export/file.h"

typedef struct Folder {
    Path path;
    int lock;                    // the open folder
    const struct Folder *parent; // NULL, or the folder whose lock covers this one
} Folder;

// Creates the folder and its parents, and makes sure that it can be written and that no other run
// is using it. The system lifts the lock when the process ends, however it ends.
Status folder_open(const char *path, Folder *folder, Report *report);
void folder_close(Folder *folder);

// Whether the path still leads to the folder that was opened. Once that is deleted or moved, the
// path may be another run's, and nothing may be written or removed there.
bool folder_is_held(const Folder *folder);
Status folder_check_held(const Folder *folder, Report *report);

// Creates a folder and its parents, unless they exist.
Status folder_create(const char *path, Report *report);

// Fails if the folder's disk has less room than the run's scratch files will take.
Status folder_check_room(const Folder *folder, double bytes, Report *report);

Path folder_file(const Folder *folder, const char *name);
Path folder_frame(const Folder *folder, int64_t frame);
// Removes the frames numbered `first` and up, and then frames/ if that leaves it empty.
void folder_remove_frames(const Folder *folder, int64_t first);

// With NULL for `to`, these remove what they would move. A missing file is no failure.
Status folder_move_file(const Folder *from, const Folder *to, const char *name, Report *report);
Status folder_move_frames(const Folder *from, const Folder *to, Report *report);
