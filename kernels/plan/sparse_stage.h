// Currents, probes, sparse poles and coupled sites in the GPU's march.
//
// The march knows one sparse operation: at each step it adds a value from a table to a site, or
// replaces the site by it. Currents are tabulated. Coupled sites and those with sparse poles are
// replaced: the plain kernels first take all but the last step of the pass on the few cells around
// them, and fill the table with what they find. Their last step is finished after the march.
#pragma once

#include "plan/bricks.h"
#include "plan/patch_map.h"

// The Reals that a sparse patch has in a table: [slot][step][cell]. A pass of fewer steps takes the
// last ones.
enum {
    SPARSE_SLOT_REALS = MOST_MARCH_STEPS * PATCH_CELLS,
    SPARSE_PATCH_REALS = SLOTS_3D * SPARSE_SLOT_REALS
};
// A SparsePatch's `injected` has its entry above this many bits. Patches whose currents are equal
// share one, so that the faces of a TF/SF box need few.
enum { INJECTED_SHIFT = SLOTS_3D };

// Where a value goes in a table, at step 0.
typedef struct {
    uint32_t source; // the current's number, or else the site's element
    uint32_t element;
} SparseTarget;

// The replaced sites among the cells of one patch and slot.
typedef struct {
    uint32_t element;              // in the table, at step 0
    uint32_t sources[PATCH_CELLS]; // their elements, or NOT_REPLACED
} Replacement;

#define NOT_REPLACED UINT32_MAX

typedef struct {
    uint32_t run;
    int32_t cell;
} PoleSite;

typedef struct {
    const SparseTarget *injections;  // one for each periodic image
    const Replacement *replacements; // likewise
    const uint32_t *probes;          // for each, its element of the probes' table
    const PoleSite *pole_sites;
    size_t injection_count, replacement_count, pole_site_count;
    size_t injected_patch_count, probed_patch_count; // the entries of the two tables

    // By radius: the quads that hold a cell so close to a replaced site, as elements over QUAD.
    const uint32_t *quads[MOST_MARCH_STEPS];
    size_t quad_count[MOST_MARCH_STEPS];
    const Current *currents; // those in the largest of these sets
    size_t current_count;
} SparseStage;

// Also fills in the masks of the sparse patches. Sets the pool's `failed` if memory ran out.
SparseStage sparse_stage_create(const Problem *problem, const PatchPlan *patches, Pool *pool);
