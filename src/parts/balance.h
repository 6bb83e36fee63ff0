// Chooses a split: how many parts along each axis, how deep a halo, and where to cut.
#pragma once

#include "parts/split.h"

// What each cell of a box costs besides, where a plain cell costs 1.
typedef struct {
    Box cells;
    double cost;
} Surcharge;

typedef struct {
    Lattice lattice;
    const Surcharge *surcharges;
    size_t surcharge_count;
    int64_t energy_start; // cuts along x lie whole groups of core/energy_sum.h from this index
    bool uncut[AXES_3D];  // a part refreshes its own Bloch sides, so it holds their whole period
} Workload;

// Of a solid box, which may go on past a periodic side.
double workload_cost(const Workload *workload, const Box *box);

// Its halo has the cell for coupled sites. It has no parts if the lattice is too small for so many,
// or if memory ran out, which sets the pool's `failed`.
Split split_choose(const Workload *workload, int count, bool on_gpu, Pool *pool);
