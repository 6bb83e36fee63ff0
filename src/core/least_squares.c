#include "core/least_squares.h"

#include <lapacke.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { MOST = LEAST_SQUARES_MOST_PARAMETERS, MOST_TRIALS = 12, MOST_PIVOTS = 64 };
static const double DIFFERENCE_STEP = 1e-5, DAMPING_FACTOR = 4;
// Added to a diagonal of ones, so that columns may be alike.
static const double RIDGE = 1e-13;

// JᵀJ and -Jᵀr, for the Jacobian J and the residuals r.
typedef struct {
    double matrix[MOST][MOST], descent[MOST];
} NormalEquations;

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t k = 0; k < count; k++) {
        sum += a[k] * b[k];
    }
    return sum;
}

static NormalEquations linearise(const LeastSquares *problem, const double *parameters,
                                 const double *residuals, double *jacobian) {
    const size_t rows = problem->residual_count;
    NormalEquations normal = {0};
    for (size_t c = 0; c < problem->parameter_count; c++) {
        double moved[MOST], *column = jacobian + c * rows;
        memcpy(moved, parameters, problem->parameter_count * sizeof *moved);
        moved[c] += DIFFERENCE_STEP;
        problem->evaluate(problem->context, moved, column);
        for (size_t r = 0; r < rows; r++) {
            column[r] = (column[r] - residuals[r]) / DIFFERENCE_STEP;
        }
        normal.descent[c] = -dot(column, residuals, rows);
        for (size_t before = 0; before <= c; before++) {
            normal.matrix[c][before] = dot(column, jacobian + before * rows, rows);
        }
    }
    return normal;
}

// Writes the parameters after a step. False if the equations are singular.
static bool damped_step(NormalEquations normal, size_t count, double damping, const double *from,
                        double *to) {
    for (size_t c = 0; c < count; c++) {
        normal.matrix[c][c] += damping;
    }
    const bool solved = LAPACKE_dposv(LAPACK_COL_MAJOR, 'U', (lapack_int)count, 1,
                                      &normal.matrix[0][0], MOST, normal.descent, MOST) == 0;
    for (size_t c = 0; c < count; c++) {
        to[c] = from[c] + normal.descent[c];
    }
    return solved;
}

void least_squares_descend(const LeastSquares *problem, int iterations, double *parameters,
                           double *work) {
    const size_t rows = problem->residual_count, count = problem->parameter_count;
    double *residuals = work, *tried = work + rows, damping = 1;
    problem->evaluate(problem->context, parameters, residuals);
    bool improved = true;
    for (int k = 0; k < iterations && improved; k++) {
        const double cost = dot(residuals, residuals, rows);
        const NormalEquations normal = linearise(problem, parameters, residuals, work + 2 * rows);
        double next[MOST];
        improved = false;
        for (int trial = 0; trial < MOST_TRIALS && !improved; trial++) {
            if (damped_step(normal, count, damping * cost, parameters, next)) {
                problem->evaluate(problem->context, next, tried);
                improved = dot(tried, tried, rows) < cost;
            }
            damping *= improved ? 1 / DAMPING_FACTOR : DAMPING_FACTOR;
        }
        if (improved) {
            memcpy(parameters, next, count * sizeof *next);
            memcpy(residuals, tried, rows * sizeof *tried);
        }
    }
}

// Those of the columns scaled to length 1. Both triangles are filled.
static NormalEquations scaled_equations(LinearProblem problem, double *scales) {
    const size_t rows = problem.rows;
    NormalEquations normal = {0};
    for (size_t c = 0; c < problem.columns; c++) {
        const double *column = problem.a + c * rows, square = dot(column, column, rows);
        scales[c] = square > 0 ? 1 / sqrt(square) : 0;
        normal.matrix[c][c] = 1;
        normal.descent[c] = scales[c] * dot(column, problem.b, rows);
        for (size_t before = 0; before < c; before++) {
            normal.matrix[c][before] = normal.matrix[before][c] =
                scales[c] * scales[before] * dot(column, problem.a + before * rows, rows);
        }
    }
    return normal;
}

// The solution with the `held` unknowns at 0.
static void solve_free(NormalEquations normal, size_t count, const bool *held, double *x) {
    for (size_t c = 0; c < count; c++) {
        for (size_t other = 0; other < count && held[c]; other++) {
            normal.matrix[c][other] = normal.matrix[other][c] = c == other;
        }
        normal.descent[c] = held[c] ? 0 : normal.descent[c];
    }
    damped_step(normal, count, RIDGE, (const double[MOST]){0}, x);
}

// Murty's pivoting: the first unknown that is negative is held at 0, or the first held one that
// would rise is freed, until there is none.
double least_squares_nonnegative(LinearProblem problem, double *x, double *residuals) {
    const size_t count = problem.columns;
    double scales[MOST];
    bool held[MOST] = {0};
    const NormalEquations normal = scaled_equations(problem, scales);
    for (int pivot = 0; pivot < MOST_PIVOTS; pivot++) {
        solve_free(normal, count, held, x);
        size_t c = 0;
        while (c < count &&
               (held[c] ? dot(normal.matrix[c], x, count) >= normal.descent[c] : x[c] >= 0)) {
            c++;
        }
        if (c == count) {
            break;
        }
        held[c] = !held[c];
    }
    for (size_t r = 0; r < problem.rows; r++) {
        residuals[r] = -problem.b[r];
    }
    for (size_t c = 0; c < count; c++) {
        x[c] = fmax(x[c], 0) * scales[c];
        for (size_t r = 0; r < problem.rows; r++) {
            residuals[r] += problem.a[c * problem.rows + r] * x[c];
        }
    }
    return dot(residuals, residuals, problem.rows);
}
