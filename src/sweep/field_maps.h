// The film of a sweep: one frame a run, of its first field monitor, in one range of colours.
#pragma once

#include "export/video.h"
#include "sweep/overview.h"

// Hears which share of the frames is done, on one thread at a time.
typedef struct {
    void (*tell)(void *context, double share);
    void *context;
} Onlooker;

// Writes the frames that the scenario asks for, and feeds the video, which is reserved or NULL.
Status field_maps_save_frames(const SweepOverview *overview, const Folder *folder, Video *video,
                              Onlooker onlooker, Report *report);
