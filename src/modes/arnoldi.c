#include "modes/arnoldi.h"

#include <arpack.h>
#include <pthread.h>

enum { SPARE_VECTORS = 12, MOST_RESTARTS = 400 };

// ARPACK keeps its state in static variables.
static pthread_mutex_t arpack_lock = PTHREAD_MUTEX_INITIALIZER;

// ARPACK's arguments, under its names. The untyped ones are real or complex, as the problem is.
typedef struct {
    a_int ido, info, n, nev, ncv, lworkl, iparam[11], ipntr[14], *select;
    double tol, *rwork;
    void *resid, *v, *workd, *workl, *d, *workev;
    double complex *x, *y; // for the operator of a real problem
} Arguments;

static Arguments arguments_of(const ArnoldiProblem *problem, size_t count, Pool *pool) {
    const size_t size = problem->size, wanted = 2 * count + SPARE_VECTORS;
    const size_t vectors = wanted < problem->rank ? wanted : problem->rank;
    const size_t work = 3 * vectors * vectors + 6 * vectors;
    const size_t item = problem->is_real ? sizeof(double) : sizeof(double complex);
    return (Arguments){
        .info = 1,
        (a_int)size,
        (a_int)count,
        (a_int)vectors,
        (a_int)work,
        .iparam = {[0] = 1, [2] = MOST_RESTARTS, [3] = 1, [6] = 1},
        .select = pool_allocate(pool, vectors, sizeof(a_int)),
        .tol = problem->tolerance,
        .rwork = pool_allocate(pool, vectors + 1, sizeof(double)),
        .resid = pool_allocate(pool, size, item),
        .v = pool_allocate(pool, size * vectors, item),
        .workd = pool_allocate(pool, 3 * size, item),
        .workl = pool_allocate(pool, work, item),
        .d = pool_allocate(pool, vectors + 1, item),
        .workev = pool_allocate(pool, 3 * vectors, item),
        .x = pool_allocate(pool, problem->is_real ? size * (count + 1) : 0, sizeof(double complex)),
        .y = pool_allocate(pool, problem->is_real ? size : 0, sizeof(double complex))};
}

static void widen(const double *real, size_t count, double complex *values) {
    for (size_t k = 0; k < count; k++) {
        values[k] = real[k];
    }
}

static void narrow(const double complex *values, size_t count, double *real) {
    for (size_t k = 0; k < count; k++) {
        real[k] = creal(values[k]);
    }
}

static ArnoldiResult solve_real(const ArnoldiProblem *problem, Arguments *a) {
    double *workd = a->workd, *real = a->d, *imaginary = a->rwork;
    narrow(problem->start, problem->size, a->resid);
    for (;;) {
        dnaupd_c(&a->ido, "I", a->n, "LM", a->nev, a->tol, a->resid, a->ncv, a->v, a->n, a->iparam,
                 a->ipntr, workd, a->workl, a->lworkl, &a->info);
        if (abs(a->ido) != 1) {
            break;
        }
        widen(workd + a->ipntr[0] - 1, problem->size, a->x);
        problem->apply(problem->context, a->x, a->y);
        narrow(a->y, problem->size, workd + a->ipntr[1] - 1);
    }
    if (a->info == 0) {
        dneupd_c(1, "P", a->select, real, imaginary, a->v, a->n, 0, 0, a->workev, "I", a->n, "LM",
                 a->nev, a->tol, a->resid, a->ncv, a->v, a->n, a->iparam, a->ipntr, workd, a->workl,
                 a->lworkl, &a->info);
    }
    const size_t count = (size_t)(a->iparam[4] > a->nev ? a->nev + 1 : a->iparam[4]);
    widen(a->v, count * problem->size, a->x);
    return (ArnoldiResult){count, real[0] + I * imaginary[0], a->x};
}

static ArnoldiResult solve_complex(const ArnoldiProblem *problem, Arguments *a) {
    double complex *workd = a->workd, *values = a->d;
    memcpy(a->resid, problem->start, problem->size * sizeof *problem->start);
    for (;;) {
        znaupd_c(&a->ido, "I", a->n, "LM", a->nev, a->tol, a->resid, a->ncv, a->v, a->n, a->iparam,
                 a->ipntr, workd, a->workl, a->lworkl, a->rwork, &a->info);
        if (abs(a->ido) != 1) {
            break;
        }
        problem->apply(problem->context, workd + a->ipntr[0] - 1, workd + a->ipntr[1] - 1);
    }
    if (a->info == 0) {
        zneupd_c(1, "P", a->select, values, a->v, a->n, 0, a->workev, "I", a->n, "LM", a->nev,
                 a->tol, a->resid, a->ncv, a->v, a->n, a->iparam, a->ipntr, workd, a->workl,
                 a->lworkl, a->rwork, &a->info);
    }
    return (ArnoldiResult){(size_t)a->iparam[4], values[0], a->v};
}

bool arnoldi_solve(const ArnoldiProblem *problem, size_t count, Pool *pool, ArnoldiResult *result) {
    Arguments arguments = arguments_of(problem, count, pool);
    if (pool->failed) {
        return false;
    }
    pthread_mutex_lock(&arpack_lock);
    *result = (problem->is_real ? solve_real : solve_complex)(problem, &arguments);
    pthread_mutex_unlock(&arpack_lock);
    return arguments.info == 0 && result->count >= count;
}
