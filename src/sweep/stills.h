// The film of a sweep: one frame a run, of its first field monitor, in one range of colours.
#pragma once

#include "export/video.h"
#include "sweep/harvest.h"

typedef struct {
    const Harvest *harvest;
    const Folder *folder;
    size_t result;
    double range;
    Video *video;
    int64_t frames; // so far
} Reel;

// Call reel_close whatever the status.
Status reel_open(Reel *reel, const Harvest *harvest, const Folder *folder, Report *report);
// A missing run has no frame.
Status reel_add(Reel *reel, size_t run, Report *report);
// Returns the status so far.
Status reel_close(Reel *reel, Status status, Report *report);
