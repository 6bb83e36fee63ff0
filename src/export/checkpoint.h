// checkpoint.h5: all that a run needs to go on bit for bit, with its frames and snapshots so far.
#pragma once

#include "export/folder.h"
#include "export/series.h"
#include "sim/simulation.h"

// The parts of a run that change as it goes.
typedef struct {
    const Scenario *scenario;
    Simulation *simulation;
    Series *frames, *snapshots;
    bool keeps_frames;  // in their scratch file
    const Folder *pngs; // NULL unless frames become PNG files as the run goes
} RunState;

// Call it before simulation_interrupt, and no later than at the stop.
Status checkpoint_save(const Folder *folder, const RunState *run, Report *report);

// Loads the folder's checkpoint into a run that is planned and has not stepped. Refuses one that is
// missing, damaged or of another scene.
Status checkpoint_restore(const Folder *folder, const RunState *run, Report *report);

bool checkpoint_exists(const char *folder);
// The `release` of the scenario that wrote it, or 0 if that cannot be read.
int64_t checkpoint_release(const char *folder);
// Makes way for a new run. An unfinished run's checkpoint becomes checkpoint.previous.h5.
Status checkpoint_retire(const Folder *folder, Report *report);
void checkpoint_remove(const Folder *folder);
