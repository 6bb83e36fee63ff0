// A run's exported frames and its video. All frames share one colour range, so unless the scenario
// gives it they are spooled, and developed after the run. A video is always made then.
#pragma once

#include "export/darkroom.h"
#include "export/series.h"
#include "sim/simulation.h"

enum { FILM_DEFAULT_FRAMES = 120 };

// A zeroed film has no frames, and can be given to film_capture, film_wait and film_free.
typedef struct {
    Series series;       // the frames of the run itself
    int64_t loop_frames; // frames of the steady state, which are taken after the stop
    bool saves_pngs;
    bool is_live; // they are written as the run goes
    bool spools;
    int64_t developed;

    const Scenario *scenario;
    const Grid *grid;
    const Folder *folder;
    int threads;
    float *values;
    Negative *negative;
    Darkroom *darkroom;
    Video *video;
} Film;

// Whether it asks for frames or a video.
bool film_is_asked_for(const Output *output);
// The most memory that drawing frames takes with one thread, in bytes.
double film_memory(const Scenario *scenario);

// Finds what the scenario's [output] asks for, and checks that it can be done. Writes nothing.
Status film_plan(Film *film, const Scenario *scenario, const Simulation *simulation,
                 Report *report);
// Of the spool at the end of a run of `length` steps; a length of 0 means unknown.
double film_spool_bytes(const Film *film, int64_t length);
// Readies a planned film for its first frame, and claims its video. The folder must outlive it.
// It takes as many of `threads` as fit in `spare_bytes`; 0 stands for all cores.
Status film_open(Film *film, const Folder *folder, int threads, double spare_bytes, Report *report);
void film_free(Film *film);

// Coarsens, rotates and saves each frame that is due at the simulation's step.
Status film_capture(Film *film, Simulation *simulation, Report *report);
// After the stop: plays on to the next frame of the loop, and takes it.
Status film_capture_loop(Film *film, Simulation *simulation, Report *report);
// Waits until the frames that are written as the run goes are on disk.
Status film_wait(Film *film, Report *report);
// Forgets the frames so far.
Status film_rewind(Film *film, Report *report);

// After the last capture: the number of calls of film_develop that finish the files.
int64_t film_undeveloped(const Film *film);
Status film_develop(Film *film, Report *report);
