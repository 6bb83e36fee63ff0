#include "modes/eigen_search.h"

#include <arpack.h>
#include <math.h>
#include <pthread.h>
#include <stdint.h>

#include "core/linear.h"

static const double TIGHT_TOLERANCE = 1e-7, LOOSE_TOLERANCE = 1e-2;
enum { SPARE_VECTORS = 12, MOST_RESTARTS = 400 };

// ARPACK keeps its state in static variables.
static pthread_mutex_t arpack_lock = PTHREAD_MUTEX_INITIALIZER;

// ARPACK's arguments, under its names.
typedef struct {
    a_int n, nev, ncv, lworkl, iparam[11], ipntr[14], *select;
    double tol, *rwork;
    double complex *resid, *v, *workd, *workl, *d, *workev;
} Arnoldi;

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

// Noise from a linear congruential generator, which the operator then smooths.
static void draw_start(EigenSearch *search, const Arnoldi *arnoldi) {
    uint64_t state = ++search->starts;
    for (a_int k = 0; k < arnoldi->n; k++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        arnoldi->resid[k] = (double)(state >> 40) / (1 << 24) - 0.5;
    }
    apply(search, arnoldi->resid, arnoldi->workd);
    apply(search, arnoldi->workd, arnoldi->resid);
    deflate(search, arnoldi->resid);
}

static Arnoldi arnoldi_create(const EigenSearch *search, size_t count, double tolerance,
                              Pool *pool) {
    const size_t size = sparse_size(search->b), wanted = 2 * count + SPARE_VECTORS;
    const size_t vectors = wanted < size - search->count ? wanted : size - search->count;
    const size_t work = 3 * vectors * vectors + 5 * vectors, item = sizeof(double complex);
    return (Arnoldi){(a_int)size,
                     (a_int)count,
                     (a_int)vectors,
                     (a_int)work,
                     .iparam = {[0] = 1, [2] = MOST_RESTARTS, [3] = 1, [6] = 1},
                     .select = pool_allocate(pool, vectors, sizeof(a_int)),
                     .tol = tolerance,
                     .rwork = pool_allocate(pool, vectors, sizeof(double)),
                     .resid = pool_allocate(pool, size, item),
                     .v = pool_allocate(pool, size * vectors, item),
                     .workd = pool_allocate(pool, 3 * size, item),
                     .workl = pool_allocate(pool, work, item),
                     .d = pool_allocate(pool, count + 1, item),
                     .workev = pool_allocate(pool, 2 * vectors, item)};
}

// Leaves the operator's eigenvalues in `d`, and their Schur vectors in `v`.
static bool arnoldi_run(EigenSearch *search, Arnoldi *a, bool wants_vectors) {
    draw_start(search, a);
    a_int request = 0, info = 1;
    pthread_mutex_lock(&arpack_lock);
    for (;;) {
        znaupd_c(&request, "I", a->n, "LM", a->nev, a->tol, a->resid, a->ncv, a->v, a->n, a->iparam,
                 a->ipntr, a->workd, a->workl, a->lworkl, a->rwork, &info);
        if (abs(request) != 1) {
            break;
        }
        double complex *image = a->workd + a->ipntr[1] - 1;
        apply(search, a->workd + a->ipntr[0] - 1, image);
        deflate(search, image);
    }
    if (info == 0) {
        zneupd_c(wants_vectors, "P", a->select, a->d, a->v, a->n, 0, a->workev, "I", a->n, "LM",
                 a->nev, a->tol, a->resid, a->ncv, a->v, a->n, a->iparam, a->ipntr, a->workd,
                 a->workl, a->lworkl, a->rwork, &info);
    }
    pthread_mutex_unlock(&arpack_lock);
    return info == 0 && a->iparam[4] >= a->nev;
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
    Arnoldi arnoldi = arnoldi_create(search, count, TIGHT_TOLERANCE, &pool);
    const bool found = !pool.failed && arnoldi_run(search, &arnoldi, true) &&
                       keep_vectors(search, arnoldi.v, count);
    pool_free(&pool);
    return found;
}

bool eigen_search_peek(EigenSearch *search, double complex *value) {
    Pool pool = {0};
    Arnoldi arnoldi = arnoldi_create(search, 1, LOOSE_TOLERANCE, &pool);
    const bool found = !pool.failed && arnoldi_run(search, &arnoldi, false);
    *value = found ? search->shift + 1 / arnoldi.d[0] : 0;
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
    const size_t size = sparse_size(search->b), spare = 3;
    return size > spare ? size - spare : 0;
}

void eigen_search_free(EigenSearch *search) {
    LIST_FREE(&search->basis);
    LIST_FREE(&search->images);
}
