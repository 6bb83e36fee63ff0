// Linear algebra on complex matrices, which are stored column by column. Each call gives false if
// the matrix is singular or memory ran out.
#pragma once

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double complex *values; // element (r, c) is values[c rows + r]
    size_t rows, columns;
} Matrix;

// Replaces `x` with the solution of T y = x, and spoils T's three diagonals.
bool linear_solve_tridiagonal(size_t size, double complex *below, double complex *diagonal,
                              double complex *above, double complex *x);

// Replaces the diagonal of a real symmetric tridiagonal matrix with its eigenvalues, the least
// first, and spoils the diagonal beside it.
bool linear_tridiagonal_eigenvalues(size_t size, double *diagonal, double *beside);

// Minimises |A x - b| for each column of b, whose first rows receive x. A has full rank and no more
// columns than rows, and is spoiled.
bool linear_least_squares(Matrix a, Matrix b);

// Replaces A, which has no more columns than rows, with its left singular vectors, and writes one
// singular value a column, the largest first.
bool linear_singular_vectors(Matrix a, double *singular_values);

// Replaces B with A⁻¹ B, and spoils the square A.
bool linear_solve(Matrix a, Matrix b);

// Writes the eigenvalues of the square A, which is spoiled, and a column of `vectors` for each.
bool linear_eigenvectors(Matrix a, double complex *eigenvalues, Matrix vectors);

// Writes the eigenvalues of the square matrix in the first rows of A, which is spoiled.
bool linear_eigenvalues(Matrix a, double complex *eigenvalues);
