// Run-length encodes the dispersive sites, as the problem's runs and media.
#pragma once

#include "core/pool.h"
#include "media/mixing.h"

typedef struct {
    Slot slot;
    Box sites;
    Mixture mixture; // its `pec_fraction` and its unused parts are 0
} PoleBlock;

typedef LIST(PoleBlock) PoleBlocks;

// Equal mixtures share a medium, and each run is as long as its medium lasts. False if memory ran
// out.
bool pole_runs_build(const Geometry *geometry, const PoleBlocks *lists, size_t list_count,
                     Pool *pool, Problem *problem);
