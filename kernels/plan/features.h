// A coarse map of what each part of the lattice needs, so that loops can leave out the rest.
#pragma once

#include "core/pool.h"
#include "core/problem.h"

typedef enum {
    // Some m of the phase's slots is not 1, or some g is not 0.
    FEATURE_MATERIAL_Z = 1,
    FEATURE_LOSS_Z = 2,
    FEATURE_MATERIAL_XY = 4,
    FEATURE_LOSS_XY = 8,
    FEATURE_VARIED = 16, // some coefficient differs from cell to cell
    FEATURE_SPARSE = 32, // a current, a coupled site or a probe
    FEATURE_POLES_Z = 64,
    FEATURE_POLES_XY = 128,
} Feature;

typedef unsigned FeatureSet;

typedef struct {
    const Problem *problem;
    int64_t count[AXES_2D]; // of patches
    uint8_t *patches;       // FeatureSets, row by row
} FeatureMap;

// False if memory ran out.
bool feature_map_build(FeatureMap *map, const Problem *problem, Pool *pool);

// The features of a box within the lattice, and perhaps of some cells around it.
FeatureSet features_in(const FeatureMap *map, Box box);
