// Puts a result's rows in order, for drawing.
#pragma once

#include "analysis/result.h"

typedef struct {
    double key;
    size_t row;
} Rank;

// The rows by rising value, or NULL.
Rank *rank_rows(const double *values, size_t count, Pool *pool);
// Listed frequencies come in any order. False if memory ran out.
bool sort_by_frequency(const Result *result, Result *sorted, Pool *pool);
