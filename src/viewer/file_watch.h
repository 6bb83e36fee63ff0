// Notices when a scenario's files are saved. It polls, which works with every editor's way of
// saving and on every file system.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "scenario/scenario.h"

typedef struct {
    uint64_t loaded, seen; // signatures of the files
    double next_poll;      // on clock_seconds
} FileWatch;

// Takes the files as they are now for the ones that were loaded.
void file_watch_start(FileWatch *watch, const Scenario *scenario);
// True once for each save, when the files have stopped changing.
bool file_watch_changed(FileWatch *watch, const Scenario *scenario);
