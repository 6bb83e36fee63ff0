#include "core/linear.h"

#include <lapacke.h>
#include <stdlib.h>

bool linear_solve_tridiagonal(size_t size, double complex *below, double complex *diagonal,
                              double complex *above, double complex *x) {
    const lapack_int n = (lapack_int)size;
    return LAPACKE_zgtsv(LAPACK_COL_MAJOR, n, 1, below, diagonal, above, x, n) == 0;
}

bool linear_tridiagonal_eigenvalues(size_t size, double *diagonal, double *beside) {
    return LAPACKE_dsterf((lapack_int)size, diagonal, beside) == 0;
}

bool linear_least_squares(Matrix a, Matrix b) {
    const lapack_int rows = (lapack_int)a.rows;
    return LAPACKE_zgels(LAPACK_COL_MAJOR, 'N', rows, (lapack_int)a.columns, (lapack_int)b.columns,
                         a.values, rows, b.values, rows) == 0;
}

bool linear_singular_vectors(Matrix a, double *singular_values) {
    const lapack_int rows = (lapack_int)a.rows;
    double *unconverged = calloc(a.columns, sizeof *unconverged);
    const bool done =
        unconverged != NULL &&
        LAPACKE_zgesvd(LAPACK_COL_MAJOR, 'O', 'N', rows, (lapack_int)a.columns, a.values, rows,
                       singular_values, NULL, 1, NULL, 1, unconverged) == 0;
    free(unconverged);
    return done;
}

bool linear_eigenvalues(Matrix a, double complex *eigenvalues) {
    return LAPACKE_zgeev(LAPACK_COL_MAJOR, 'N', 'N', (lapack_int)a.columns, a.values,
                         (lapack_int)a.rows, eigenvalues, NULL, 1, NULL, 1) == 0;
}

bool linear_solve(Matrix a, Matrix b) {
    const lapack_int n = (lapack_int)a.rows;
    lapack_int *pivots = calloc(a.rows, sizeof *pivots);
    const bool done = pivots != NULL && LAPACKE_zgesv(LAPACK_COL_MAJOR, n, (lapack_int)b.columns,
                                                      a.values, n, pivots, b.values, n) == 0;
    free(pivots);
    return done;
}

bool linear_eigenvectors(Matrix a, double complex *eigenvalues, Matrix vectors) {
    const lapack_int n = (lapack_int)a.rows;
    return LAPACKE_zgeev(LAPACK_COL_MAJOR, 'N', 'V', n, a.values, n, eigenvalues, NULL, 1,
                         vectors.values, n) == 0;
}
