#include "parts/seat.h"

#include <omp.h>
#include <stdio.h>

#include "core/host.h"
#include "core/host_memory.h"

int ranks_gpu(Ranks ranks, int first) {
    const int gpus = ranks.local_size > 1 ? cuda_device_count() : 0;
    return gpus > 0 ? (first + ranks.local_rank) % gpus : first;
}

double ranks_cores(Ranks ranks) {
    const double cores = fmin((double)omp_get_num_procs() / ranks.core_sharers,
                              host_quota().cores / ranks.local_size);
    return fmin(omp_get_max_threads(), cores);
}

// Parts wait for each other, so no core should have two of their threads.
static int threads_of(Ranks ranks, const SeatWish *wish) {
    const double threads = wish->shares_process ? (double)wish->threads / ranks.size
                           : wish->threads > 0  ? wish->threads
                                                : ranks_cores(ranks);
    return (int)fmax(threads, 1);
}

Seat seat_take(Ranks ranks, const SeatWish *wish) {
    Seat seat = {ranks.machine, wish->device, .threads = threads_of(ranks, wish)};
    const GpuList *gpus = &wish->gpus;
    if (gpus->count > 0) {
        seat.device = gpus->numbers[ranks.local_rank * gpus->count / ranks.local_size];
    } else if (wish->wants_gpu && !wish->shares_process) {
        seat.device = ranks_gpu(ranks, wish->device);
    }
    const char *obstacle = wish->wants_gpu ? cuda_backend.probe(seat.device, &seat.gpu) : NULL;
    snprintf(seat.why_no_gpu, sizeof seat.why_no_gpu, "%s", obstacle ? obstacle : "");
    seat.machine_bytes = host_machine_free();
    seat.process_bytes = host_process_free(seat.threads * (wish->shares_process ? ranks.size : 1));
    return seat;
}
