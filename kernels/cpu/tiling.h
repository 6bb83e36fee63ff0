// Cuts the lattice into the CPU's tiles.
#pragma once

#include "core/backend.h"
#include "cpu/ring.h"
#include "plan/features.h"
#include "plan/tiles.h"

typedef struct {
    int depth, workers;
    FeatureMap map;
    TilePlan plan;
    Ring *rings; // one a worker
} CpuTiling;

// The options' `threads` must not be 0. False if memory ran out.
bool cpu_tiling_create(CpuTiling *tiling, const PoleVectors *poles, const BackendOptions *options,
                       Pool *pool);
