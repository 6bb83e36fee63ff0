#include "core/sparse_factors.h"

#include <math.h>
#include <slu_ddefs.h>
#include <slu_zdefs.h>

// A diagonal pivot stands unless it is below this share of its column, which keeps the fill low.
static const double PIVOT_THRESHOLD = 1e-3;
// A smaller imaginary part, as a share of the real one, is rounding.
static const double LEAST_IMAGINARY = 1e-12;

// SuperLU takes compressed columns, so these are the factors of the transpose.
struct SparseFactors {
    SuperMatrix lower, upper;
    SuperLUStat_t statistics;
    bool is_real;
    double *parts;      // of one vector: the real ones, and then the imaginary ones
    int size, orders[]; // of the columns, and then of the rows
};

static bool is_real(const SparseMatrix *matrix) {
    bool real = true;
    for (size_t k = 0; k < matrix->values.count; k++) {
        real &= fabs(cimag(matrix->values.items[k])) <=
                LEAST_IMAGINARY * fabs(creal(matrix->values.items[k]));
    }
    return real;
}

static SuperMatrix dense_of(const SparseFactors *factors, int columns, DNformat *store,
                            void *values) {
    *store = (DNformat){factors->size, values};
    return (SuperMatrix){SLU_DN, factors->is_real ? SLU_D : SLU_Z, SLU_GE, factors->size, columns,
                         store};
}

// `values` are real or complex, as the factors are.
static bool factor(const SparseMatrix *matrix, void *values, SparseFactors *factors) {
    superlu_options_t options;
    set_default_options(&options);
    options.ColPerm = MMD_AT_PLUS_A;
    options.SymmetricMode = YES;
    options.DiagPivotThresh = PIVOT_THRESHOLD;
    const int size = factors->size;
    NCformat columns = {(int)matrix->values.count, values, matrix->columns.items,
                        matrix->ends.items};
    SuperMatrix transpose = {SLU_NC,  factors->is_real ? SLU_D : SLU_Z, SLU_GE, size, size,
                             &columns};
    DNformat store;
    SuperMatrix zeros = dense_of(factors, 1, &store, factors->parts);
    int info = 0;
    (factors->is_real ? dgssv : zgssv)(&options, &transpose, factors->orders,
                                       factors->orders + size, &factors->lower, &factors->upper,
                                       &zeros, &factors->statistics, &info);
    return info == 0;
}

SparseFactors *sparse_factor(const SparseMatrix *matrix) {
    const size_t size = sparse_size(matrix);
    SparseFactors *factors = calloc(1, sizeof *factors + 2 * size * sizeof(int));
    if (!factors) {
        return NULL;
    }
    factors->size = (int)size;
    factors->is_real = is_real(matrix);
    factors->parts = calloc(2 * size, sizeof(double));
    StatInit(&factors->statistics);
    double *real = factors->is_real ? calloc(matrix->values.count, sizeof *real) : NULL;
    for (size_t k = 0; real && k < matrix->values.count; k++) {
        real[k] = creal(matrix->values.items[k]);
    }
    void *values = factors->is_real ? (void *)real : matrix->values.items;
    const bool factored = factors->parts && values && factor(matrix, values, factors);
    free(real);
    if (!factored) {
        sparse_factors_free(factors);
    }
    return factored ? factors : NULL;
}

bool sparse_factors_are_real(const SparseFactors *factors) {
    return factors->is_real;
}

static void substitute(SparseFactors *factors, bool transposed, int columns, void *values) {
    DNformat store;
    SuperMatrix right = dense_of(factors, columns, &store, values);
    int info = 0;
    (factors->is_real ? dgstrs : zgstrs)(
        transposed ? NOTRANS : TRANS, &factors->lower, &factors->upper, factors->orders,
        factors->orders + factors->size, &right, &factors->statistics, &info);
}

void sparse_solve(SparseFactors *factors, bool transposed, double complex *x) {
    if (!factors->is_real) {
        substitute(factors, transposed, 1, x);
        return;
    }
    double *real = factors->parts, *imaginary = real + factors->size;
    bool is_complex = false;
    for (int k = 0; k < factors->size; k++) {
        real[k] = creal(x[k]);
        imaginary[k] = cimag(x[k]);
        is_complex |= imaginary[k] != 0;
    }
    substitute(factors, transposed, is_complex ? 2 : 1, real);
    for (int k = 0; k < factors->size; k++) {
        x[k] = real[k] + I * imaginary[k];
    }
}

void sparse_factors_free(SparseFactors *factors) {
    if (!factors) {
        return;
    }
    if (factors->lower.Store) {
        Destroy_SuperNode_Matrix(&factors->lower);
        Destroy_CompCol_Matrix(&factors->upper);
    }
    StatFree(&factors->statistics);
    free(factors->parts);
    free(factors);
}
