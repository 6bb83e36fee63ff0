// Divides the cells in a camera's sight into the blocks that a picture is reduced to, and places
// the pixels among them.
#pragma once

#include "core/pool.h"
#include "render/camera.h"

// Completes a request that has its slot, its normal and its size. `coarsen` counts cells, and 0
// takes blocks of about one pixel. Blocks of unequal cells are never much smaller than a pixel, and
// their tables go into the pool. False if memory ran out.
bool blocks_choose(const Camera *camera, const Grid *grid, int64_t coarsen, PictureRequest *request,
                   Pool *pool);
