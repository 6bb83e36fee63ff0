// Exchanges a part's halo between passes. The cores that would step do the copying, so the two do
// not overlap.
#pragma once

#include "plan/halo_spans.h"

typedef struct {
    Halo *halo;
    HaloSpans spans[HALO_WAYS];
    Real *buffers[HALO_WAYS];
    int threads;
} CpuHalo;

// Sets the pool's `failed` if memory ran out.
CpuHalo cpu_halo_create(const StateLocator *locator, const BackendOptions *options, Pool *pool);
// False after a failure of the team.
bool cpu_halo_exchange(const CpuHalo *halo, const State *state);
