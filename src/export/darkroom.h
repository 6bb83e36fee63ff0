// Colours frames and encodes them, on worker threads.
#pragma once

#include "export/folder.h"
#include "export/negative.h"
#include "export/video.h"
#include "grid/grid.h"

typedef struct Darkroom Darkroom;

// What it points to must outlive the darkroom.
typedef struct {
    const Scenario *scenario;
    const Grid *grid;
    const Folder *folder; // takes the PNG files; NULL for none
    Video *video;         // NULL for none
    double range;         // the value at full colour
    int threads;          // from darkroom_threads
} DarkroomOptions;

// The bytes that it takes with one thread.
double darkroom_memory(const View *view);
// At most `wanted`, or all cores for 0, and no more than the first and those that fit.
int darkroom_threads(const View *view, int wanted, double spare_bytes);

Status darkroom_open(const DarkroomOptions *options, Darkroom **darkroom, Report *report);
// Queues a frame, as soon as there is room. `*negative` comes from malloc, and is exchanged for a
// spare one, so that nothing is copied. A failure may be that of an earlier frame.
Status darkroom_add(Darkroom *darkroom, int64_t frame, Negative **negative, Report *report);
// Waits until all frames are written.
Status darkroom_wait(Darkroom *darkroom, Report *report);
// Finishes the queued frames first. Accepts NULL.
void darkroom_close(Darkroom *darkroom);
