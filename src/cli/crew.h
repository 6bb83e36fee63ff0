// The threads that make one process's runs of a sweep. The main thread deals runs and collects
// them.
#pragma once

#include "cli/cluster.h"
#include "cli/console.h"
#include "cli/lane.h"
#include "cli/options.h"

typedef struct Crew Crew;

typedef struct {
    const Scenario *scenario;
    const Options *options;
    Console *console;
    Cluster cluster;
    const Simulation *lender; // NULL, or one with the geometry of all runs
} Venue;

// What the check of all values has shown.
typedef struct {
    size_t runs;    // that are missing; 0 if there is nothing to do
    size_t largest; // the run that takes the most memory
    bool shares_geometry;
    uint64_t fingerprint; // of the scenario that was checked
} Briefing;

// Chooses this process's device and how many runs it takes at once, and notes both.
Status crew_open(const Venue *venue, Briefing briefing, Crew **result);
// Abandons the runs that it holds. Accepts NULL. After a signal it does not wait for its threads,
// which may be deep in a set-up, so the process must end without freeing what they use.
void crew_close(Crew *crew);

bool crew_has_room(const Crew *crew);
bool crew_is_idle(const Crew *crew);
void crew_give(Crew *crew, size_t run);
// Gives a run that has ended, and if it `waits`, does so for a few milliseconds at most. The caller
// frees the parcel.
bool crew_collect(Crew *crew, bool waits, Delivery *delivery);
// The sum of the shares that the runs it holds have done.
double crew_progress(Crew *crew);
