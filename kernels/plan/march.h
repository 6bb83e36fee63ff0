// All that the GPU's march needs to know of a 3-D problem.
#pragma once

#include "cell/graded.h"
#include "plan/sparse_stage.h"

// The CPML's coefficients in one plane, padded for loads of 16 bytes. The padding repeats the other
// phase's scale, so that one load brings both.
typedef struct {
    Real of[PHASE_COUNT][QUAD]; // decay, drive, scale
} PlaneCpml;

typedef struct {
    Problem problem; // with thicker layers, only the sparse runs, and no arrays of m or g
    BulkPoles bulk;
    PatchPlan patches;
    SparseStage stage;
    // From plane -2 MOST_MARCH_STEPS on. Below a closed end the scale is 0, so that H stays 0
    // there.
    const PlaneCpml *planes;
    size_t plane_count;
    int depth;
    BrickPlan bricks[MOST_MARCH_STEPS + 1]; // by steps; empty where no pass takes so many
} MarchPlan;

// Elements are counted in 32 bits.
bool march_suits(const Problem *problem);

// `depth` is the most steps a pass, or 0 for the fastest. A depth of 1 has no bricks: the plain
// kernels then step in place. Sets the pool's `failed` if memory ran out.
MarchPlan march_plan_create(const Problem *problem, int depth, GpuLimits limits, Pool *pool);
