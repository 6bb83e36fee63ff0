#include "modes/eigen_search.h"

#include <math.h>
#include <stdint.h>

#include "core/linear.h"
#include "modes/arnoldi.h"

static const double TIGHT_TOLERANCE = 1e-7, LOOSE_TOLERANCE = 1e-2;

static double complex inner_product(size_t size, const double complex *a, const double complex *b) {
    double complex sum = 0;
    for (size_t k = 0; k < size; k++) {
        sum += conj(a[k]) * b[k];
    }
    return sum;
}

static void add_multiple(size_t size, double complex factor, const double complex *x,
                         double complex *y) {
    for (size_t k = 0; k < size; k++) {
        y[k] += factor * x[k];
    }
}

static void deflate(const EigenSearch *search, double complex *x) {
    const size_t size = sparse_size(search->b);
    for (size_t k = 0; k < search->count; k++) {
        const double complex *column = search->basis.items + k * size;
        add_multiple(size, -inner_product(size, column, x), column, x);
    }
}

static void apply(const EigenSearch *search, const double complex *x, double complex *y) {
    sparse_multiply(search->b, false, x, y);
    sparse_solve(search->shifted, false, y);
}

static void apply_deflated(const void *search, const double complex *x, double complex *y) {
    apply(search, x, y);
    deflate(search, y);
}

// It starts from the noise of a linear congruential generator, which the operator has smoothed.
static bool search_next(EigenSearch *search, size_t count, double tolerance, Pool *pool,
                        ArnoldiResult *result) {
    const size_t size = sparse_size(search->b);
    double complex *start = pool_allocate(pool, 2 * size, sizeof *start);
    if (!start) {
        return false;
    }
    uint64_t state = ++search->starts;
    for (size_t k = 0; k < size; k++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        start[k] = (double)(state >> 40) / (1 << 24) - 0.5;
    }
    apply(search, start, start + size);
    apply_deflated(search, start + size, start);
    const ArnoldiProblem problem = {apply_deflated,
                                    search,
                                    size,
                                    size - search->count,
                                    sparse_factors_are_real(search->shifted),
                                    tolerance,
                                    start};
    return arnoldi_solve(&problem, count, pool, result);
}

static bool keep_vectors(EigenSearch *search, const double complex *vectors, size_t count) {
    const size_t size = sparse_size(search->b);
    if (!LIST_RESERVE(&search->basis, count * size) ||
        !LIST_RESERVE(&search->images, count * size)) {
        return false;
    }
    for (size_t k = 0; k < count; k++, search->count++) {
        memcpy(search->basis.items + search->basis.count, vectors + k * size,
               size * sizeof *vectors);
        apply(search, vectors + k * size, search->images.items + search->images.count);
        search->basis.count += size;
        search->images.count += size;
    }
    return true;
}

bool eigen_search_extend(EigenSearch *search, size_t count) {
    Pool pool = {0};
    ArnoldiResult result;
    const bool found = search_next(search, count, TIGHT_TOLERANCE, &pool, &result) &&
                       keep_vectors(search, result.vectors, result.count);
    pool_free(&pool);
    return found;
}

bool eigen_search_peek(EigenSearch *search, double complex *value) {
    Pool pool = {0};
    ArnoldiResult result;
    const bool found = search_next(search, 1, LOOSE_TOLERANCE, &pool, &result);
    *value = found ? search->shift + 1 / result.value : 0;
    pool_free(&pool);
    return found;
}

static int compare_pairs(const void *a, const void *b) {
    const double first = creal(((const Eigenpair *)a)->value);
    const double second = creal(((const Eigenpair *)b)->value);
    return (first < second) - (first > second);
}

// Rayleigh-Ritz. The vectors are combined from the images, which hold less of the rough fields.
bool eigen_search_pairs(const EigenSearch *search, Pool *pool, Eigenpair *pairs) {
    const size_t size = sparse_size(search->b), count = search->count;
    double complex *projected = pool_allocate(pool, (2 * count + 1) * count, sizeof *projected);
    double complex *vectors = pool_allocate(pool, count * size, sizeof *vectors);
    if (pool->failed) {
        return false;
    }
    double complex *weights = projected + count * count, *values = weights + count * count;
    for (size_t n = 0; n < count * count; n++) {
        projected[n] = inner_product(size, search->basis.items + n % count * size,
                                     search->images.items + n / count * size);
    }
    if (!linear_eigenvectors((Matrix){projected, count, count}, values,
                             (Matrix){weights, count, count})) {
        return false;
    }
    for (size_t m = 0; m < count; m++) {
        pairs[m] = (Eigenpair){search->shift + 1 / values[m], vectors + m * size};
        for (size_t k = 0; k < count; k++) {
            add_multiple(size, weights[m * count + k] / values[m], search->images.items + k * size,
                         pairs[m].vector);
        }
    }
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    return true;
}

size_t eigen_search_limit(const EigenSearch *search) {
    const size_t size = sparse_size(search->b), spare = 4;
    return size > spare ? size - spare : 0;
}

void eigen_search_free(EigenSearch *search) {
    LIST_FREE(&search->basis);
    LIST_FREE(&search->images);
}
