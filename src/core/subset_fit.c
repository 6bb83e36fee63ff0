#include "core/subset_fit.h"

#include <math.h>

SubsetFit subset_fit_create(const double *gram, size_t columns, size_t most_terms, Pool *pool) {
    most_terms = most_terms < columns ? most_terms : columns;
    return (SubsetFit){.gram = gram,
                       .columns = columns,
                       .most_terms = most_terms,
                       .products = pool_allocate(pool, columns, sizeof(double)),
                       .chosen = pool_allocate(pool, most_terms, sizeof(size_t)),
                       .weights = pool_allocate(pool, most_terms, sizeof(double)),
                       .norms = pool_allocate(pool, columns, sizeof(double)),
                       .factor = pool_allocate(pool, most_terms * columns, sizeof(double))};
}

static size_t best_column(const SubsetFit *fit) {
    size_t best = fit->columns;
    double gain = 0;
    for (size_t n = 0; n < fit->columns; n++) {
        const double square = fit->products[n] * fit->products[n];
        if (fit->norms[n] > 0 && square > gain * fit->norms[n]) {
            gain = square / fit->norms[n];
            best = n;
        }
    }
    return best;
}

// Makes all columns orthogonal to this one. Returns the part of what is wanted that lies along it.
static double take_column(SubsetFit *fit, size_t column) {
    const size_t columns = fit->columns;
    const double root = sqrt(fit->norms[column]), part = fit->products[column] / root;
    double *row = fit->factor + fit->count * columns;
    for (size_t n = 0; n < columns; n++) {
        row[n] = fit->gram[column * columns + n] / root;
    }
    for (const double *earlier = fit->factor; earlier < row; earlier += columns) {
        const double share = earlier[column] / root;
        for (size_t n = 0; n < columns; n++) {
            row[n] -= share * earlier[n];
        }
    }
    for (size_t n = 0; n < columns; n++) {
        fit->products[n] -= row[n] * part;
        fit->norms[n] -= row[n] * row[n];
    }
    fit->norms[column] = 0;
    fit->chosen[fit->count] = column;
    return fit->weights[fit->count++] = part;
}

double subset_fit_solve(SubsetFit *fit, double error, double enough) {
    for (size_t n = 0; n < fit->columns; n++) {
        fit->norms[n] = fit->gram[n * fit->columns + n];
    }
    for (fit->count = 0; fit->count < fit->most_terms && error > enough;) {
        const size_t column = best_column(fit);
        if (column == fit->columns) {
            break;
        }
        error -= pow(take_column(fit, column), 2);
    }
    for (size_t k = fit->count; k-- > 0;) {
        const double *row = fit->factor + k * fit->columns;
        for (size_t later = k + 1; later < fit->count; later++) {
            fit->weights[k] -= row[fit->chosen[later]] * fit->weights[later];
        }
        fit->weights[k] /= row[fit->chosen[k]];
    }
    return error;
}
