// A domain decomposition: the lattice is cut along z, each slab along y, and each bar along x.
#pragma once

#include "core/halo.h"

enum { MOST_PARTS = 4096 };

typedef struct {
    Lattice lattice;
    int shape[AXES_3D]; // the parts along each axis
    int count;
    const Box *owned; // by rank, which runs along x, then y, then z
    int steps;        // the most between two exchanges
    int halo;         // cells: one a step, and one more if there are coupled sites
} Split;

// A part's cells with its halo. They go on past a periodic side that is cut.
Box split_stored(const Split *split, int rank);
// The lattice of those cells.
Lattice split_lattice(const Split *split, int rank);
// The part that owns a cell within the lattice.
int split_owner(const Split *split, const int64_t cell[AXES_3D]);

// Some cells, in the indices of the whole lattice and in those of one part.
typedef struct {
    Box whole, local;
} StoredCells;

typedef LIST(StoredCells) StoredCellList;

// Lists each place where a part stores cells of a solid box. False if memory ran out.
bool split_find_stored(const Split *split, int rank, const Box *box, StoredCellList *found);

// Its links' places and devices are left at 0. Sets the pool's `failed` if memory ran out.
Halo split_halo(const Split *split, Team *team, Pool *pool);
