// The frames of a sweep: one a run, of its first field monitor, in one range of colours.
#pragma once

#include "export/video.h"
#include "sweep/overview.h"
#include "sweep/setup.h"

// Writes the frames that the scenario asks for, and feeds the video, which is reserved or NULL.
Status field_maps_save_frames(const SweepOverview *overview, const Folder *folder, Video *video,
                              const JobHooks *hooks, Report *report);
