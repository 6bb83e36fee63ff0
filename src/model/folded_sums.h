// Accumulates each DFT sum once, however many mirror images of it the monitors read.
#pragma once

#include "core/disk_pool.h"
#include "grid/part.h"

// Where the sums of one DFT region of the whole grid are found.
typedef struct {
    size_t region;                       // of the stepped problem
    const FoldedIndex *indices[AXES_3D]; // for each of its indices, which of that region's it is
} RegionFold;

// Fills the stepped problem's regions, and returns a fold for each of the whole's. Regions that
// fold onto the same sites share their sums, but for those from `*first_own_region` on; that
// becomes a number among the stepped ones. The pool's `failed` is set if memory runs out.
const RegionFold *fold_regions(const Problem *whole, const Part *part, size_t *first_own_region,
                               Pool *pool, Problem *stepped);
// From the stepped problem's STATE_SUMS to the whole's. Both lie in `disk`.
void unfold_sums(const RegionFold *folds, const Problem *whole, const Problem *stepped,
                 const Phasor *folded, Phasor *sums, DiskPool *disk);
