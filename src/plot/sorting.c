#include "plot/sorting.h"

#include "plot/kinds.h"

static int compare_ranks(const void *a, const void *b) {
    const double first = ((const Rank *)a)->key, second = ((const Rank *)b)->key;
    return (first > second) - (first < second);
}

Rank *rank_rows(const double *values, size_t count, Pool *pool) {
    Rank *ranks = pool_allocate(pool, count + 1, sizeof *ranks);
    if (ranks != NULL) {
        for (size_t row = 0; row < count; row++) {
            ranks[row] = (Rank){values[row], row};
        }
        qsort(ranks, count, sizeof *ranks, compare_ranks);
    }
    return ranks;
}

static double *reordered(const double *values, const Rank *ranks, size_t count, Pool *pool) {
    double *copy = values ? pool_allocate(pool, count + 1, sizeof *copy) : NULL;
    for (size_t k = 0; copy != NULL && k < count; k++) {
        copy[k] = values[ranks[k].row];
    }
    return copy;
}

static void negate(double *values, size_t count) {
    for (size_t k = 0; values && k < count; k++) {
        values[k] = -values[k];
    }
}

bool sort_by_frequency(const Result *result, Result *sorted, Pool *pool) {
    const size_t count = result->row_count;
    const Rank *ranks = rank_rows(result->columns[PLACE_FREQUENCY].values, count, pool);
    *sorted = *result;
    sorted->columns = pool_copy(pool, result->columns, result->column_count, sizeof(Column));
    for (size_t k = 0; !pool->failed && k < result->column_count; k++) {
        Column *column = &sorted->columns[k];
        column->values = reordered(column->values, ranks, count, pool);
        column->extrapolated = reordered(column->extrapolated, ranks, count, pool);
        column->error = reordered(column->error, ranks, count, pool);
        if (result->is_circuit && column->role == COLUMN_PHASE) {
            negate(column->values, count);
            negate(column->extrapolated, count);
        }
    }
    return !pool->failed;
}
