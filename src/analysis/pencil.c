// The columns of the Hankel matrix H(r, c) = sample(r + c) span the vectors (1, z, z², ...) of the
// terms' ratios z. Moving a basis of that space down by one row is thus a linear map, whose
// eigenvalues are the ratios.
#include "analysis/pencil.h"

#include <math.h>

#include "core/linear.h"

// Singular values below this share of the largest are left out.
static const double DYNAMIC_RANGE = 1e-7;

static Matrix matrix_create(size_t rows, size_t columns, Pool *pool) {
    return (Matrix){pool_allocate(pool, rows * columns, sizeof(double complex)), rows, columns};
}

// Element (r, c) is values[r + c stride].
static Matrix matrix_gather(const double complex *values, size_t stride, size_t rows,
                            size_t columns, Pool *pool) {
    const Matrix matrix = matrix_create(rows, columns, pool);
    for (size_t c = 0; c < columns && matrix.values != NULL; c++) {
        for (size_t r = 0; r < rows; r++) {
            matrix.values[c * rows + r] = values[c * stride + r];
        }
    }
    return matrix;
}

// The Hankel matrix's singular vectors that stand out from the noise. On failure it has no rows.
static Matrix signal_basis(const double complex *samples, size_t count, double noise, Pool *pool) {
    const size_t columns = count / 3;
    Matrix basis = matrix_gather(samples, 1, count + 1 - columns, columns, pool);
    double *sizes = pool_allocate(pool, columns, sizeof *sizes);
    if (pool->failed || !linear_singular_vectors(basis, sizes)) {
        return (Matrix){0};
    }
    const double least = fmax(DYNAMIC_RANGE * sizes[0], noise * sqrt((double)count));
    while (basis.columns > 0 && !(sizes[basis.columns - 1] > least)) {
        basis.columns--;
    }
    return basis;
}

static bool find_ratios(Matrix basis, double complex *ratios, Pool *pool) {
    const Matrix upper =
        matrix_gather(basis.values, basis.rows, basis.rows - 1, basis.columns, pool);
    const Matrix lower =
        matrix_gather(basis.values + 1, basis.rows, basis.rows - 1, basis.columns, pool);
    return !pool->failed && linear_least_squares(upper, lower) && linear_eigenvalues(lower, ratios);
}

// A growing term is scaled to end at 1, so that it cannot overflow.
static double complex first_power(double complex ratio, size_t count) {
    return cabs(ratio) > 1 ? pow(cabs(ratio), -(double)count) : 1;
}

Exponentials pencil_fit(const double complex *samples, size_t count, double noise, Pool *pool) {
    const Matrix basis = signal_basis(samples, count, noise, pool);
    const size_t terms = basis.columns;
    double complex *ratios = pool_allocate(pool, terms, sizeof *ratios);
    Exponential *items = pool_allocate(pool, terms, sizeof *items);
    const Matrix powers = matrix_create(count, terms, pool);
    const Matrix amplitudes = matrix_gather(samples, 0, count, 1, pool);
    if (terms == 0 || pool->failed || !find_ratios(basis, ratios, pool)) {
        return (Exponentials){.failed = terms > 0 || basis.rows == 0};
    }
    for (size_t t = 0; t < terms; t++) {
        double complex power = first_power(ratios[t], count);
        for (size_t n = 0; n < count; n++) {
            powers.values[t * count + n] = power;
            power *= ratios[t];
        }
    }
    if (!linear_least_squares(powers, amplitudes)) {
        return (Exponentials){.failed = true};
    }
    for (size_t t = 0; t < terms; t++) {
        items[t] = (Exponential){ratios[t], amplitudes.values[t] * first_power(ratios[t], count)};
    }
    return (Exponentials){.items = items, .count = terms};
}
