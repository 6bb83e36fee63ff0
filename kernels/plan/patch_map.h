// Compresses a 3-D problem's coefficients into a PatchMap.
#pragma once

#include "cell/patches.h"
#include "core/pool.h"

typedef struct {
    PatchMap map;
    SparsePatch *sparse; // the map's, with their masks still empty
    size_t row_count, word_count, record_count, sparse_count;
} PatchPlan;

// `problem` has only the sparse runs. Sets the pool's `failed` if memory ran out.
PatchPlan patch_plan_create(const Problem *problem, const BulkPoles *bulk, Pool *pool);

// How many Reals a table holds.
size_t patch_table_length(const PatchPlan *plan, int table);
