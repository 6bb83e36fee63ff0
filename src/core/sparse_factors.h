// The LU factors of a sparse matrix, from SuperLU.
#pragma once

#include "core/sparse.h"

typedef struct SparseFactors SparseFactors;

// For a pattern that is nearly symmetric. NULL if the matrix is singular or memory ran out.
SparseFactors *sparse_factor(const SparseMatrix *matrix);
// Whether the matrix is real but for rounding. Its factors are then real, and several times
// cheaper.
bool sparse_factors_are_real(const SparseFactors *factors);
// Replaces x with the solution of M y = x, or of Mᵀ y = x.
void sparse_solve(SparseFactors *factors, bool transposed, double complex *x);
void sparse_factors_free(SparseFactors *factors);
