#include "core/sparse.h"

void sparse_add(SparseMatrix *matrix, int column, double complex value) {
    matrix->failed |= !LIST_PUSH(&matrix->columns, column) || !LIST_PUSH(&matrix->values, value);
}

void sparse_end_row(SparseMatrix *matrix) {
    matrix->failed |= (matrix->ends.count == 0 && !LIST_PUSH(&matrix->ends, 0)) ||
                      !LIST_PUSH(&matrix->ends, (int)matrix->values.count);
}

void sparse_free(SparseMatrix *matrix) {
    LIST_FREE(&matrix->ends);
    LIST_FREE(&matrix->columns);
    LIST_FREE(&matrix->values);
}

void sparse_multiply(const SparseMatrix *matrix, bool transposed, const double complex *x,
                     double complex *y) {
    memset(y, 0, sparse_size(matrix) * sizeof *y);
    for (int row = 0; row < (int)sparse_size(matrix); row++) {
        for (int k = matrix->ends.items[row]; k < matrix->ends.items[row + 1]; k++) {
            const int column = matrix->columns.items[k];
            y[transposed ? column : row] += matrix->values.items[k] * x[transposed ? row : column];
        }
    }
}
