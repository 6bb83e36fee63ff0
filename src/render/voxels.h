// Divides a volume's cells among equal voxels, for a picture in perspective.
#pragma once

#include "core/perspective.h"
#include "grid/grid.h"

// `coarsen = auto` keeps to this many.
enum { MOST_VOXELS = 18 << 20 };

// Sets the axes of a request that has its slot, and the places of the field's voxels. Equal cells
// are taken in blocks of `coarsen` a side, or for 0 of as few as fit. A graded axis is
// interpolated. The tables go into the pool. False if memory ran out.
bool voxels_choose(const Grid *grid, int64_t coarsen, VoxelRequest *request, RayField *field,
                   Pool *pool);
