// A run's exported frames and its video. All frames share one colour range, so unless the scenario
// gives it they wait in a scratch file, and are coloured after the run. A video is always made
// then. Frames in perspective are coloured as they are taken, each with the largest range so far.
#pragma once

#include "export/frame_encoder.h"
#include "export/series.h"
#include "render/scenery.h"
#include "sim/simulation.h"

enum { DEFAULT_FRAMES = 120 };

// A zeroed recorder has no frames, and can be given to recorder_capture, recorder_wait and
// recorder_free.
typedef struct {
    Series series;       // the frames of the run itself
    int64_t loop_frames; // frames of the steady state, which are taken after the stop
    bool saves_pngs;
    bool is_live; // they are written as the run goes
    bool uses_scratch;
    int64_t encoded;

    const Scenario *scenario;
    const Grid *grid;
    const Folder *folder;
    int threads;
    float *values;
    Scenery *scenery; // in perspective only
    double range;     // of its last frame
    RawFrame *raw;
    FrameEncoder *encoder;
    Video *video;
} FrameRecorder;

// Whether it asks for frames or a video.
bool output_has_frames(const Output *output);
// The most memory that drawing frames takes with one thread, in bytes.
double recorder_memory(const Scenario *scenario);
// What they take besides on a GPU.
double recorder_device_memory(const Scenario *scenario);

// Finds what the scenario's [output] asks for, and checks that it can be done. Writes nothing.
Status recorder_plan(FrameRecorder *recorder, const Scenario *scenario,
                     const Simulation *simulation, Report *report);
// Of the scratch file at the end of a run of `length` steps; a length of 0 means unknown.
double recorder_scratch_bytes(const FrameRecorder *recorder, int64_t length);
// Readies a planned recorder for its first frame, and claims its video. The folder must outlive it.
// It takes as many of `threads` as fit in `spare_bytes`; 0 stands for all cores.
Status recorder_open(FrameRecorder *recorder, const Folder *folder, int threads, double spare_bytes,
                     Report *report);
void recorder_free(FrameRecorder *recorder);

// Coarsens, rotates and saves each frame that is due at the simulation's step.
Status recorder_capture(FrameRecorder *recorder, Simulation *simulation, Report *report);
// After the stop: plays on to the next frame of the loop, and takes it.
Status recorder_capture_loop(FrameRecorder *recorder, Simulation *simulation, Report *report);
// Waits until the frames that are written as the run goes are on disk.
Status recorder_wait(FrameRecorder *recorder, Report *report);
// Forgets the frames so far.
Status recorder_rewind(FrameRecorder *recorder, Report *report);

// After the last capture: the number of calls of recorder_encode_next that finish the files.
int64_t recorder_frames_left(const FrameRecorder *recorder);
Status recorder_encode_next(FrameRecorder *recorder, Report *report);
