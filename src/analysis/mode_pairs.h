// Finds the resonances of one grid among those of another.
#pragma once

#include "analysis/result.h"

#define NO_ROW SIZE_MAX

typedef struct {
    size_t row;    // in the other table, or NO_ROW
    size_t rival;  // another row that fits almost as well, or NO_ROW
    bool doubtful; // it lies much further off than most partners do, or is shared
} Partner;

// One for each row of `own`, or NULL if memory ran out. Both are tables of resonances.
Partner *mode_pairs(const Result *own, const Result *other, Pool *pool);
