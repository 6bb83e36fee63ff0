// Spreads independent jobs over threads.
#pragma once

#include <stdint.h>

// `worker` counts the threads from 0.
typedef void ParallelJob(const void *context, int64_t job, int worker);

// How many of `threads` are worth waking for about this many cell updates.
int workers_for(int threads, int64_t updates);

// Runs jobs 0 to count - 1, with denormals flushed.
void run_jobs(ParallelJob *job, const void *context, int64_t count, int workers);
