// Folds a problem at its mirror planes (the method of images), and unfolds what the run records.
#pragma once

#include "model/folded_sums.h"

// All NULL where there are no mirror planes.
typedef struct {
    const RegionFold *regions;
    const Real *probe_signs;
} Folding;

// `whole` has the coefficients and the CPML of the part, and all else in the grid's indices.
// `stepped` gets all in the part's. `first_own_region` is that of fold_regions. The pool's `failed`
// is set if memory runs out.
Folding fold_problem(const Problem *whole, const Part *part, size_t *first_own_region, Pool *pool,
                     Problem *stepped);

// In place, for [step][probe].
void unfold_traces(const Folding *folding, const Problem *stepped, int64_t steps, Real *traces);
