// The processes that share a sweep: one in the default build, and MPI's ranks with MPI=1. All calls
// come from the main thread. A failure of the network ends all processes.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int rank, size;             // among all processes
    int local_rank, local_size; // among those on this machine
    int core_sharers;           // those of them that may run on one of its cores, itself included
} Ranks;

enum { LEADER = 0 };

Ranks cluster_join(void);
void cluster_leave(void);

// Bytes from one process reach another in order. Both calls may wait for the other side.
void cluster_send(int rank, const void *bytes, size_t size);
void cluster_receive(int rank, void *bytes, size_t size);
// Whether some process has sent something, and which. It does not wait.
bool cluster_poll(int *rank);
