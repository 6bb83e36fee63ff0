// The largest eigenvalues of an operator, by the implicitly restarted Arnoldi method (Lehoucq,
// Sorensen and Yang, ARPACK Users' Guide, 1998).
#pragma once

#include <complex.h>

#include "core/pool.h"

typedef struct {
    void (*apply)(const void *context, const double complex *x, double complex *y);
    const void *context;
    size_t size, rank; // of its vectors, and of their span
    bool is_real;      // it keeps real vectors real, and so does the search
    double tolerance;  // of the residuals, as a share
    const double complex *start;
} ArnoldiProblem;

typedef struct {
    size_t count;                  // one more than asked for, if that completes a conjugate pair
    double complex value;          // one of the eigenvalues
    const double complex *vectors; // orthonormal columns that span their eigenvectors
} ArnoldiResult;

// The result lives in the pool. False if memory ran out or the iteration failed.
bool arnoldi_solve(const ArnoldiProblem *problem, size_t count, Pool *pool, ArnoldiResult *result);
