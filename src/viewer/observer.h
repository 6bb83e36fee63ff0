// Looks at a simulation on the window's behalf: pictures, traces, results and progress.
#pragma once

#include "viewer/exchange.h"
#include "viewer/pace.h"

typedef struct {
    Exchange *exchange;
    Shot *shot; // the one that this thread may fill
    Pace pace;
    Scope scope;
    unsigned epoch;

    Wishes shown;                  // what the last shot was taken for
    int64_t shown_step, read_step; // -1: nothing of this simulation has been posted
    double next_reading;           // on clock_seconds
    double reading_share;          // of the time, for the next one
} Observer;

// For a simulation that is new or has restarted. `same_waves` keeps the colour range.
void observer_restart(Observer *observer, const Simulation *simulation, bool same_waves);

// Posts whatever is due, keeps the pace, and gives the steps to take next.
Status observer_look(Observer *observer, Simulation *simulation, Scene *scene, const Wishes *wishes,
                     int64_t *steps, Report *report);
