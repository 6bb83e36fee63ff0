// Puts a result's rows in order, for drawing.
#pragma once

#include "analysis/result.h"

typedef struct {
    double key;
    size_t row;
} Rank;

// The rows by rising value, or NULL.
Rank *rank_rows(const double *values, size_t count, Pool *pool);
// A copy to plot, since listed frequencies come in any order. A circuit's phases get the engineers'
// sign. False if memory ran out.
bool sort_by_frequency(const Result *result, Result *sorted, Pool *pool);
