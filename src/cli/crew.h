// The threads that make one process's runs of a sweep. The main thread deals runs and collects
// them.
#pragma once

#include "cli/cluster.h"
#include "cli/lane.h"
#include "cli/options.h"

typedef struct Crew Crew;

// What the check of all values has shown.
typedef struct {
    size_t runs;    // that are missing; 0 if there is nothing to do
    size_t largest; // the run that takes the most memory
    bool shares_geometry;
} Briefing;

// Chooses this process's device and how many runs it takes at once, and notes both.
Status crew_open(const Scenario *scenario, const Options *options, Cluster cluster,
                 Briefing briefing, Crew **result, Report *report);
// Abandons the runs that it holds. Accepts NULL.
void crew_close(Crew *crew);

bool crew_has_room(const Crew *crew);
bool crew_is_idle(const Crew *crew);
void crew_give(Crew *crew, size_t run);
// Waits a few milliseconds at most for a run that has ended. The caller frees its parcel.
bool crew_collect(Crew *crew, Delivery *delivery);
// The sum of the shares that the runs it holds have done.
double crew_progress(Crew *crew);
