// Colours frames and encodes them, on worker threads.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/grid.h"
#include "export/folder.h"
#include "export/video.h"
#include "scenario/scenario.h"

// A frame before it is coloured. A value is the upper half of a float, which keeps NaN and the
// whole range of a dB scale, and is exact to one part in 256: half a colour level at most.
typedef struct {
    double time;  // s
    double range; // as range_estimate gives it
    uint16_t values[];
} Negative;

size_t negative_pixels(const View *view);
size_t negative_bytes(const View *view);
void negative_fill(Negative *negative, const Scenario *scenario, const float *values, double time);

typedef struct Darkroom Darkroom;

// What it points to must outlive the darkroom.
typedef struct {
    const Scenario *scenario;
    const Grid *grid;
    const Folder *folder; // takes the PNG files; NULL for none
    Video *video;         // NULL for none
    double range;         // the value at full colour
    int threads;          // 0: all cores
} DarkroomOptions;

Status darkroom_open(const DarkroomOptions *options, Darkroom **darkroom, Report *report);
// Starts on a frame, as soon as a worker is free. A failure may be that of an earlier frame.
Status darkroom_add(Darkroom *darkroom, int64_t frame, const Negative *negative, Report *report);
// Waits until all frames are written.
Status darkroom_wait(Darkroom *darkroom, Report *report);
// Accepts NULL.
void darkroom_close(Darkroom *darkroom);
