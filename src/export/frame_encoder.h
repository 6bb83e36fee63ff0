// Colours frames and encodes them, on worker threads.
#pragma once

#include "export/folder.h"
#include "export/raw_frame.h"
#include "export/video.h"
#include "grid/grid.h"

typedef struct FrameEncoder FrameEncoder;

// What it points to must outlive the encoder.
typedef struct {
    const Scenario *scenario;
    const Grid *grid;
    const Folder *folder; // takes the PNG files; NULL for none
    Video *video;         // NULL for none
    double range;         // the value at full colour
    int threads;          // from encoder_threads
} EncoderOptions;

// The bytes that it takes with one thread.
double encoder_memory(const View *view);
// How many threads to use: at most `wanted`, or all cores for 0. All but the first must fit in
// `spare_bytes`.
int encoder_threads(const View *view, int wanted, double spare_bytes);

Status encoder_open(const EncoderOptions *options, FrameEncoder **encoder, Report *report);
// Queues a frame, as soon as there is room. `*raw` comes from malloc, and is exchanged for a spare
// one, so that nothing is copied. A failure may be that of an earlier frame.
Status encoder_add(FrameEncoder *encoder, int64_t frame, RawFrame **raw, Report *report);
// Waits until all frames are written.
Status encoder_wait(FrameEncoder *encoder, Report *report);
// Finishes the queued frames first. Accepts NULL.
void encoder_close(FrameEncoder *encoder);
