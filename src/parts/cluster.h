// The processes of a job: one in the default build, and MPI's ranks with MPI=1. All calls come from
// the main thread. A failure of the network ends all processes.
#pragma once

#include "core/team.h"

// Where one of several processes, or of several threads, runs.
typedef struct {
    int rank, size;             // among all
    int local_rank, local_size; // among those on this machine
    int core_sharers;           // those of them that may run on one of its cores, itself included
    int machine;                // the lowest rank on this machine
} Ranks;

typedef struct {
    Ranks ranks;
    Team *team; // NULL for one process
} Cluster;

// Whether the build has MPI.
extern const bool CLUSTER_HAS_MPI;

Cluster cluster_join(void);
void cluster_leave(void);
// Whether some process has sent something, and which. It does not wait.
bool cluster_poll(int *rank);
