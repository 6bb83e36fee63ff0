// The arrays of checkpoint.h5. One walk over them serves saving and restoring, so that the two
// cannot disagree.
#pragma once

#include "export/checkpoint.h"
#include "export/hdf5_file.h"

typedef struct {
    Hdf5File file;
    const RunState *run;
    bool restores;
    Report *report;
    void *buffer; // of SLAB_BYTES
} Checkpoint;

// Refuses a checkpoint that is being restored, unless it is `sound` and all has been read well.
Status checkpoint_check(const Checkpoint *checkpoint, bool sound);

Status checkpoint_save_lines(Checkpoint *checkpoint);
// Whether the run's grid has the stored lines. A checkpoint with none was of a uniform grid.
Status checkpoint_compare_lines(Checkpoint *checkpoint, bool *same);

// Each saves or restores its part. A series must know how many items it has taken.
Status checkpoint_move_state(Checkpoint *checkpoint);
Status checkpoint_move_frames(Checkpoint *checkpoint);
Status checkpoint_move_snapshots(Checkpoint *checkpoint);
