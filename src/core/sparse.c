#include "core/sparse.h"

#include <slu_zdefs.h>

// A diagonal pivot stands unless it is below this share of its column, which keeps the fill low.
static const double PIVOT_THRESHOLD = 1e-3;

// SuperLU takes compressed columns, so these are the factors of the transpose.
struct SparseFactors {
    SuperMatrix lower, upper;
    SuperLUStat_t statistics;
    int size, orders[]; // of the columns, and then of the rows
};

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

static SuperMatrix column_of(int size, double complex *values) {
    SuperMatrix column;
    zCreate_Dense_Matrix(&column, size, 1, (doublecomplex *)values, size, SLU_DN, SLU_Z, SLU_GE);
    return column;
}

SparseFactors *sparse_factor(const SparseMatrix *matrix) {
    const int size = (int)sparse_size(matrix);
    SparseFactors *factors = calloc(1, sizeof *factors + 2 * (size_t)size * sizeof(int));
    double complex *zeros = calloc((size_t)size, sizeof *zeros);
    if (!factors || !zeros) {
        free(factors);
        free(zeros);
        return NULL;
    }
    superlu_options_t options;
    set_default_options(&options);
    options.ColPerm = MMD_AT_PLUS_A;
    options.SymmetricMode = YES;
    options.DiagPivotThresh = PIVOT_THRESHOLD;
    SuperMatrix transpose, right = column_of(size, zeros);
    zCreate_CompCol_Matrix(&transpose, size, size, (int)matrix->values.count,
                           (doublecomplex *)matrix->values.items, matrix->columns.items,
                           matrix->ends.items, SLU_NC, SLU_Z, SLU_GE);
    factors->size = size;
    StatInit(&factors->statistics);
    int info = 0;
    zgssv(&options, &transpose, factors->orders, factors->orders + size, &factors->lower,
          &factors->upper, &right, &factors->statistics, &info);
    Destroy_SuperMatrix_Store(&transpose);
    Destroy_SuperMatrix_Store(&right);
    free(zeros);
    if (info != 0) {
        sparse_factors_free(factors);
        return NULL;
    }
    return factors;
}

void sparse_solve(SparseFactors *factors, bool transposed, double complex *x) {
    SuperMatrix right = column_of(factors->size, x);
    int info = 0;
    zgstrs(transposed ? NOTRANS : TRANS, &factors->lower, &factors->upper, factors->orders,
           factors->orders + factors->size, &right, &factors->statistics, &info);
    Destroy_SuperMatrix_Store(&right);
}

void sparse_factors_free(SparseFactors *factors) {
    if (!factors) {
        return;
    }
    if (factors->lower.Store) {
        Destroy_SuperNode_Matrix(&factors->lower);
        Destroy_CompCol_Matrix(&factors->upper);
    }
    StatFree(&factors->statistics);
    free(factors);
}
