// The migration of a checkpoint.h5 of format version 1, which release 1 wrote.
#pragma once

#include "export/checkpoint_arrays.h"

Status checkpoint_v1_restore_state(Checkpoint *from);
// The frames and the snapshots, once their series know how many they have taken.
Status checkpoint_v1_restore_series(Checkpoint *from);
