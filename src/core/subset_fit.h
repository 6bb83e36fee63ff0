// Least squares with few terms, by forward selection: orthogonal least squares (Chen, Billings and
// Luo, International Journal of Control 50, 1873, 1989), as a pivoted Cholesky factorisation of the
// normal equations. Each step takes the column that lowers the error most.
#pragma once

#include "core/pool.h"

// Serves one fit after another, with the same columns.
typedef struct {
    const double
        *gram; // the columns' products with each other, [column][column]; positive definite
    size_t columns, most_terms;
    double *products; // of each column with what is wanted; a fit spoils them
    // The result.
    size_t count, *chosen;
    double *weights;
    // Working memory.
    double *norms, *factor;
} SubsetFit;

// If memory runs out, the pool's `failed` is set.
SubsetFit subset_fit_create(const double *gram, size_t columns, size_t most_terms, Pool *pool);
// Takes columns until the squared error is at most `enough`, and returns it. `error` is the squared
// norm of what is wanted.
double subset_fit_solve(SubsetFit *fit, double error, double enough);
