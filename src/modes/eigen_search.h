// Finds the eigenvalues K of A x = K B x that lie nearest to a shift σ, by Arnoldi's method on
// (A - σ B)⁻¹ B. Each search leaves out the
// space that was found before, so a multiple eigenvalue is found as often as it counts.
#pragma once

#include "core/pool.h"
#include "core/sparse_factors.h"

typedef struct {
    double complex value; // K
    double complex *vector;
} Eigenpair;

// It starts zeroed but for its first three members, and needs eigen_search_free.
typedef struct {
    const SparseMatrix *b;
    SparseFactors *shifted; // of A - σ B
    double shift;
    // Orthonormal columns that span what was found, and the operator's images of them.
    LIST(double complex) basis, images;
    size_t count;
    size_t starts; // how many start vectors were drawn
} EigenSearch;

// Each call is false if memory ran out or the iteration failed.
// Adds the next `count` eigenvalues.
bool eigen_search_extend(EigenSearch *search, size_t count);
// The next one, to about 1% of its distance from the shift.
bool eigen_search_peek(EigenSearch *search, double complex *value);
// Writes all that were found, by falling real part. The vectors live in the pool.
bool eigen_search_pairs(const EigenSearch *search, Pool *pool, Eigenpair *pairs);
void eigen_search_free(EigenSearch *search);

// How many eigenvalues can be found at most.
size_t eigen_search_limit(const EigenSearch *search);
