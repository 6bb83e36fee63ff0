#include "cpu/workers.h"

#include <omp.h>

#include "core/lattice.h"
#include "cpu/processor.h"

enum {
    LEAST_UPDATES_A_WORKER = 1 << 16, // some 20 µs of work
    CHUNKS_A_WORKER = 16,
};

int workers_for(int threads, int64_t updates) {
    return (int)index_max(1, index_min(threads, updates / LEAST_UPDATES_A_WORKER));
}

void run_jobs(ParallelJob *job, const void *context, int64_t count, int workers) {
    if (workers == 1 || count <= 1) {
        const FloatMode mode = flush_denormals();
        for (int64_t k = 0; k < count; k++) {
            job(context, k, 0);
        }
        float_mode_set(mode);
        return;
    }
#pragma omp parallel num_threads(workers)
    {
        const FloatMode mode = flush_denormals();
#pragma omp for schedule(dynamic, divide_up(count, (int64_t)workers *CHUNKS_A_WORKER)) nowait
        for (int64_t k = 0; k < count; k++) {
            job(context, k, omp_get_thread_num());
        }
        float_mode_set(mode);
    }
}
