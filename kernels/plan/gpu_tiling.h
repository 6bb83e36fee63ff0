// Cuts the lattice into the GPU's tiles.
#pragma once

#include "plan/held_poles.h"
#include "plan/lane_sites.h"
#include "plan/strips.h"

typedef struct {
    TilePlan plan; // slowest tiles first
    // A tile's `detail` is its number among the windows of one of these, or the media of the other.
    HeldPoleLists held;
    StripLists strips;
    LaneSites lanes;
    size_t shared_bytes;  // that a block needs
    size_t scratch_bytes; // for the poles that find no room there
} GpuTiling;

// Fills an empty tiling. False if memory ran out.
bool gpu_tiling_create(GpuTiling *tiling, const PoleLayout *layout, int depth, GpuLimits limits);
void gpu_tiling_free(GpuTiling *tiling);
