// What changes when mpirun has started the program.
#pragma once

#include "sim/simulation.h"

// All ranks call it, and get the leader's `sweeps`. One with another build ends the job.
bool ranks_agree_on_sweep(Cluster cluster, bool sweeps);
// Gives each rank of the cluster one part of the scenario's run.
void ranks_share_run(Cluster cluster, const Scenario *scenario, SimulationOptions *options,
                     Report *report);
// A build without MPI cannot stop its launcher from starting it several times.
void ranks_warn_of_copies(Report *report);
