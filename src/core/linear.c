#include "core/linear.h"

#include <lapacke.h>

bool linear_solve_tridiagonal(size_t size, double complex *below, double complex *diagonal,
                              double complex *above, double complex *x) {
    const lapack_int n = (lapack_int)size;
    return LAPACKE_zgtsv(LAPACK_COL_MAJOR, n, 1, below, diagonal, above, x, n) == 0;
}

bool linear_least_squares(Matrix a, Matrix b) {
    const lapack_int rows = (lapack_int)a.rows;
    return LAPACKE_zgels(LAPACK_COL_MAJOR, 'N', rows, (lapack_int)a.columns, (lapack_int)b.columns,
                         a.values, rows, b.values, rows) == 0;
}
