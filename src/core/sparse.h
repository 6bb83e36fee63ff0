// Square, sparse, complex matrices.
#pragma once

#include <complex.h>
#include <stdbool.h>

#include "core/list.h"

// Compressed rows. It starts zeroed.
typedef struct {
    LIST(int) ends; // 0, and then where each row ends
    LIST(int) columns;
    LIST(double complex) values;
    bool failed; // memory ran out
} SparseMatrix;

// A column may come only once in a row.
void sparse_add(SparseMatrix *matrix, int column, double complex value);
void sparse_end_row(SparseMatrix *matrix);
void sparse_free(SparseMatrix *matrix);

static inline size_t sparse_size(const SparseMatrix *matrix) {
    return matrix->ends.count - 1;
}

// y = M x, or with `transposed` y = Mᵀ x.
void sparse_multiply(const SparseMatrix *matrix, bool transposed, const double complex *x,
                     double complex *y);
