// Which GPU and how many threads each of several ranks takes, and what memory it finds.
#pragma once

#include "core/backend.h"
#include "parts/cluster.h"

enum { MOST_LISTED_GPUS = 64 };

// As in --device gpu:0,1,2. It is empty unless there are several.
typedef struct {
    int numbers[MOST_LISTED_GPUS], count;
} GpuList;

typedef struct {
    bool wants_gpu, shares_process;
    int device; // where no GPUs are listed; a machine's further processes take the next ones
    GpuList gpus;
    int threads; // of a process; 0, where it is not shared, for its share of the cores
} SeatWish;

typedef struct {
    int machine, device, threads;
    DeviceInfo gpu;
    char why_no_gpu[192];                // empty if it has one
    double machine_bytes, process_bytes; // free, as in core/host_memory.h
} Seat;

Seat seat_take(Ranks ranks, const SeatWish *wish);

// The processes on a machine take its GPUs in turn, from `first` on, and share its cores.
int ranks_gpu(Ranks ranks, int first);
double ranks_cores(Ranks ranks);
