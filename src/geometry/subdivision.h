// Halves a box of cells, and clips the solids to each half, until it is one cell wide along every
// axis along which anything changes in it. The cost thus follows the size of the faces.
#pragma once

#include "geometry/region.h"
#include "grid/part.h"

typedef struct {
    const Geometry *geometry;
    // The space that some cells need to see. That of a part lies within that of the whole.
    Bounds (*bounds)(const void *context, const Box *cells);
    // Takes cells that all see the same, with the region of their bounds. False if memory ran out.
    bool (*visit)(void *context, const Box *cells, const Region *region);
    void *context;
    // Cells that it does not store are skipped. The halves do not depend on it, so neither does any
    // rounding, and a visit may get cells that lie outside it too.
    const Part *part;
} Subdivision;

// For at most 64 cells along y and z. False if memory ran out.
bool subdivide(const Subdivision *job, const Box *cells);
