// Least squares for a few parameters: nonlinear, by the Levenberg-Marquardt method, or linear with
// no negative unknown.
#pragma once

#include <stddef.h>

enum { LEAST_SQUARES_MOST_PARAMETERS = 16 };

// The doubles of working memory that a problem needs.
#define LEAST_SQUARES_WORK(residuals, parameters) ((residuals) * ((parameters) + 2))

// A change of 1 in any parameter should be a large one.
typedef struct {
    void (*evaluate)(const void *context, const double *parameters, double *residuals);
    const void *context;
    size_t residual_count, parameter_count;
} LeastSquares;

// Lowers the sum of the squared residuals in at most `iterations` steps, none of which raises it.
void least_squares_descend(const LeastSquares *problem, int iterations, double *parameters,
                           double *work);

// A x = b, with A stored column by column. It has at most LEAST_SQUARES_MOST_PARAMETERS columns.
typedef struct {
    const double *a, *b;
    size_t rows, columns;
} LinearProblem;

// Minimises |A x - b|² over x >= 0, writes A x - b, and returns the minimum.
double least_squares_nonnegative(LinearProblem problem, double *x, double *residuals);
