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

// Gives the problem a medium for each `wanted` mixture that has poles. `media` gets their numbers,
// and NO_POLES for the others. False if memory ran out.
bool pole_media_append(const Geometry *geometry, const Mixture *mixtures, const bool *wanted,
                       size_t count, Pool *pool, Problem *problem, uint32_t *media);

// The poles of one site, which its own field drives.
typedef struct {
    Site site;
    size_t first_pole;
    uint32_t pole_count;
} SitePoles;

// Gives some sites, sorted by site_compare, these poles in place of those that they have. False if
// memory ran out.
bool pole_runs_replace(const SitePoles *sites, size_t count, const Pole *poles, Pool *pool,
                       Problem *problem);

// Takes some sites, sorted by site_compare, out of the problem's runs. `media` gets the medium that
// each had, or NO_POLES. False if memory ran out.
bool pole_runs_remove(const Site *sites, size_t count, Pool *pool, Problem *problem,
                      uint32_t *media);
