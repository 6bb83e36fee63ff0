// Reads from a simulation what the window shows: pictures, traces, results and progress.
#pragma once

#include "viewer/live_analysis.h"
#include "viewer/mailbox.h"
#include "viewer/pace.h"
#include "viewer/volume_observer.h"

typedef struct {
    Mailbox *mailbox;
    FieldPicture *picture; // the one that this thread may fill
    Pace pace;
    Scope scope;
    LiveAnalysis analysis;
    VolumeObserver volume;
    unsigned epoch;

    Controls shown;     // what the last picture was taken for
    int64_t shown_step; // -1: nothing of this simulation has been posted
} Observer;

// For a simulation that is new or has restarted. `same_waves` keeps the colour range.
void observer_restart(Observer *observer, const Simulation *simulation, bool same_waves);

// Posts whatever is due, keeps the pace, and gives the steps to take next.
Status observer_poll(Observer *observer, Simulation *simulation, Scene *scene,
                     const Controls *controls, int64_t *steps, Report *report);
