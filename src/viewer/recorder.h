// Films the window in real time. The encoder is fed from a thread of its own.
#pragma once

#include "core/report.h"
#include "render/image.h"

typedef struct Recorder Recorder;

Status recorder_start(const char *path, int width, int height, Recorder **recorder, Report *report);
// Never waits: while the encoder is busy, the image is skipped. Another size stops the recording.
void recorder_offer(Recorder *recorder, const Image *image);
// Never waits either: the file is completed in the background.
void recorder_stop(Recorder *recorder);
// Whether it has been stopped and the file is complete, or it has failed.
bool recorder_is_done(Recorder *recorder);
// Stops, waits and frees. The report receives the encoder's messages, so it must be empty.
Status recorder_finish(Recorder *recorder, Report *report);
