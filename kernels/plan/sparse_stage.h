// Applies currents, poles and probes between the two steps of a 3-D pass. They touch few cells, so
// those cells' first step is worked out on its own, into one packed row, on which the plain kernels
// apply them. The march then takes those cells' values from that row.
#pragma once

#include "core/pool.h"
#include "core/problem.h"

enum { GROUP_CELLS = 32 };

// Of GROUP_CELLS neighbouring elements of a lattice array.
typedef struct {
    uint32_t cells; // a bit for each that is in the row
    uint32_t first; // where the first of those is
} CellGroup;

typedef struct {
    Problem row;             // whose lattice is the packed row, with every site moved there
    const int64_t *elements; // where each of its cells comes from
    const CellGroup *groups;
    size_t group_count;
} SparseStage;

// At most so many cells take part.
size_t sparse_site_count(const Problem *problem);

// What a sparse stage of so many cells takes on a device, with its row of fluxes.
size_t sparse_stage_bytes(const Problem *problem, size_t cells);

// For fewer than 2^31 sites. Sets the pool's `failed` if memory ran out.
SparseStage sparse_stage_create(const Problem *problem, Pool *pool);

// The place in the row of a group's cell.
SHARED_INLINE uint32_t group_place(CellGroup group, uint32_t cell) {
    const uint32_t before = group.cells & ((1U << cell) - 1);
#ifdef __CUDA_ARCH__
    return group.first + __popc(before);
#else
    return group.first + (uint32_t)__builtin_popcount(before);
#endif
}
